import type { JsonObject } from "@qualm/core";

export interface ExperimentOptions {
  seed: number;
  /** An empty folder for the experiment's workspaces and state. */
  directory: string;
}

export interface Finding {
  /** One row for each arm: with the mechanism, and without. Every row has the same keys, the first naming the arm. */
  rows: JsonObject[];
  /** What to know when reading the rows, such as what was simulated. */
  notes: string[];
  /** Drawn in text, for a terminal. */
  plot?: string;
}

export interface Experiment {
  description: string;
  run(options: ExperimentOptions): Promise<Finding>;
}
