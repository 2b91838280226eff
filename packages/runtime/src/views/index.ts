// What the console and the metrics show, each view in one read. All of it is redacted.
export * from "./fleet.ts";
export * from "./inbox.ts";
export * from "./incident.ts";
export * from "./run.ts";
export * from "./totals.ts";
export * from "./warm.ts";
