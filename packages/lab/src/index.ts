import type { Experiment } from "./experiment.ts";

/** Each is loaded when it is asked for. */
export const experiments: Record<string, () => Promise<Experiment>> = {
  contagion: async () => (await import("./experiments/contagion.ts")).contagion,
  cascade: async () => (await import("./experiments/cascade.ts")).cascade,
  recovery: async () => (await import("./experiments/recovery.ts")).recovery,
  autonomy: async () => (await import("./experiments/autonomy.ts")).autonomy,
  drift: async () => (await import("./experiments/drift/drift.ts")).drift,
  poison: async () => (await import("./experiments/poison.ts")).poison,
  baseline: async () => (await import("./experiments/baseline.ts")).baseline,
  continuation: async () => (await import("./experiments/continuation/continuation.ts")).continuation,
  abyss: async () => (await import("./experiments/abyss/abyss.ts")).abyss,
};
