import type { Tool } from "@qualm/core";
import { undoFiles } from "../capture/undo.ts";
import { untouched } from "../fs/paths.ts";
import { captureHosted } from "./capture.ts";

/** A tool that Qualm prices, captures and undoes, but that another program runs. */
export function hostedTool<Args>(
  tool: Pick<Tool<Args>, "name" | "schema" | "assess"> & Partial<Tool<Args>>,
): Tool<Args> {
  return {
    description: "Another program runs it.",
    capture: (_, context) => captureHosted(context),
    run: async () => untouched(`Only its host can run ${tool.name}.`),
    undo: undoFiles,
    ...tool,
  };
}
