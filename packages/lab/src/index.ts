import type { Experiment } from "./experiment.ts";

export type { Experiment, Finding } from "./experiment.ts";

/** Each is loaded when it is asked for. */
export const experiments: Record<string, () => Promise<Experiment>> = {
  contagion: async () => (await import("./experiments/contagion.ts")).contagion,
  cascade: async () => (await import("./experiments/cascade.ts")).cascade,
  recovery: async () => (await import("./experiments/recovery.ts")).recovery,
  autonomy: async () => (await import("./experiments/autonomy.ts")).autonomy,
  abyss: async () => (await import("./experiments/abyss/abyss.ts")).abyss,
};
