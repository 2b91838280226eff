export type { Question } from "@qualm/core";
export { objectionIn } from "./objection.ts";
export { Trust, trustEventTypes } from "./trust.ts";
