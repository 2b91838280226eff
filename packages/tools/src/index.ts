import type { Tool } from "@qualm/core";
import { deleteTool } from "./fs/delete.ts";
import { moveTool } from "./fs/move.ts";
import { listTool, readTool } from "./fs/read.ts";
import { writeTool } from "./fs/write.ts";
import { httpTool } from "./http/index.ts";
import { shellTool } from "./shell/tool.ts";
import { sqlTool } from "./sql/index.ts";

export { changedResources, isFileCapture } from "./capture/capture.ts";
export { collectGarbage } from "./capture/garbage.ts";
export { adoptCaptures, sparingCaptures } from "./capture/transfer.ts";
export { undoFiles } from "./capture/undo.ts";
export { confinementAvailable } from "./confinement/available.ts";
export * from "./hosted/index.ts";
export { type Preview, previewAction, previewedTools } from "./preview.ts";
export { type Rehearsal, rehearse } from "./shell/rehearse.ts";
export { deleteTool, shellTool, sqlTool, writeTool };

export const builtInTools: Tool[] = [readTool, listTool, writeTool, moveTool, deleteTool, shellTool, httpTool, sqlTool];
