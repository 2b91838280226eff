// Loaded on first use: a plan's run needs none of this.
export { briefingFor } from "./briefing.ts";
export { calibrate, watchDrift } from "./calibrate.ts";
export { chooseSteps } from "./choose.ts";
export { watchRun } from "./drift.ts";
export { type DriftReport, reportDrift, resetDrift } from "./drift-report.ts";
export * from "./operations.ts";
export { afterRun } from "./reflect.ts";
export { prepareTurn } from "./turn.ts";
