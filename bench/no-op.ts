import { join } from "node:path";
import { fileResource, type Tool } from "@qualm/core";
import { z } from "zod";

/** Does nothing, but is declared as a captured change, so it takes the whole way through the gate and the log. */
export const noOp: Tool<{ path: string }> = {
  name: "no-op",
  description: "Does nothing.",
  schema: z.strictObject({ path: z.string() }),
  assess: ({ path }, { workspace }) => ({
    effects: [
      { verb: "modify", resource: fileResource(join(workspace, path)), recovery: "snapshot", harm: { data: 0.1 } },
    ],
  }),
  run: async () => ({ ok: true, output: null }),
};
