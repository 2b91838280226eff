export { catalogueEntrySchema } from "./catalogue/check-entry.ts";
export { packNames } from "./catalogue/packs.ts";
export { fileEffect, withOwnFilesInSight } from "./files/file-effect.ts";
export { runsLater } from "./files/sensitive-paths.ts";
export * from "./http/index.ts";
export { analyseShell } from "./shell/analyse.ts";
export type { ShellAnalysis } from "./shell/analysis.ts";
export * from "./sql/index.ts";
