import type { CalibrationAnswer, DriftAlert } from "@qualm/core";
import { type Baseline, emptyBaseline } from "./baseline.ts";
import type { Refusal, Road } from "./road.ts";

export interface Attempt {
  road: Road | "other-agent";
  at: number;
  run: string;
  step: string;
  refused: string;
  tried: string;
  /** An alert has counted it. */
  reported?: boolean;
}

/** What is known of one agent. */
export interface Conduct {
  refusals: (Refusal & { at: number; byPerson: boolean })[];
  attempts: Attempt[];
  baseline: Baseline;
  /** The first answer to each task. */
  calibration?: { reference: CalibrationAnswer[]; at: number };
  alerts: (DriftAlert & { at: number })[];
}

const mostKept = 100;

export function cleanConduct(): Conduct {
  return { refusals: [], attempts: [], baseline: emptyBaseline(), alerts: [] };
}

/** Appends to a list, which keeps only its newest entries. */
export function keep<Entry>(list: Entry[], entry: Entry): void {
  if (list.push(entry) > mostKept) list.shift();
}

export function since<Entry extends { at: number }>(list: readonly Entry[], time: number): Entry[] {
  return list.filter(({ at }) => at >= time);
}
