export { packNames } from "./catalogue/catalogue.ts";
export { type CatalogueEntry, catalogueEntrySchema } from "./catalogue/schema.ts";
export { type FileEffectOptions, type FileVerb, fileEffect } from "./files/file-effect.ts";
export { runsLater } from "./files/sensitive-paths.ts";
export * from "./http/index.ts";
export { analyseShell } from "./shell/analyse.ts";
export type { Inverse, ShellAnalysis } from "./shell/analysis.ts";
export * from "./sql/index.ts";
