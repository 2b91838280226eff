export { embed } from "./embed.ts";
export { judge } from "./judge.ts";
export { planTurn } from "./plan-turn.ts";
export { PlannerError } from "./planner-error.ts";
export type { TranscriptTurn, Turn, TurnRequest } from "./turn.ts";
