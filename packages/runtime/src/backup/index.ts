export { type BackupReport, backUp } from "./back-up.ts";
export { type RestoreOptions, type RestoreReport, restore } from "./restore.ts";
