import type { Round, SetUp } from "../engine.ts";

export const stepsInRun: number;
export const setUp: SetUp;
export function serveRounds(runOn: (kind: Round["kind"], lane: number) => Promise<unknown>): void;
