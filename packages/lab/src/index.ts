import type { Experiment } from "./experiment.ts";

export type { Experiment, Finding } from "./experiment.ts";

/** Each is loaded when it is asked for. */
export const experiments: Record<string, () => Promise<Experiment>> = {};
