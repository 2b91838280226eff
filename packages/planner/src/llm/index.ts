export { embed } from "./embed.ts";
export { gradeLesson } from "./grade-lesson.ts";
export { judge } from "./judge.ts";
export { planTurn } from "./plan-turn.ts";
export { PlannerError } from "./planner-error.ts";
export type { ProposedCall, TranscriptTurn, Turn, TurnRequest } from "./turn.ts";
