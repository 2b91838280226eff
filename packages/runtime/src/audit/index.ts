export * from "../operations/policy-grants.ts";
export * from "../operations/policy-history.ts";
export * from "../operations/policy-tests.ts";
export type { History, Scope } from "./history.ts";
export type { Outcome } from "./outcomes.ts";
export { type LogEntry, type LogPage, type LogQuery, readLog, timelineOf } from "./read-log.ts";
export * from "./replay.ts";
export * from "./state-at.ts";
