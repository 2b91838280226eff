export { captureHosted, settleHosted } from "./capture.ts";
export { assessFileUses, type FileUse, hostedFileTool } from "./files.ts";
export { hostedShellTool } from "./shell.ts";
export { hostedTool } from "./tool.ts";
