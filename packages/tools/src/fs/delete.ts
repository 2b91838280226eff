import { rm } from "node:fs/promises";
import { isWithin } from "@qualm/core";
import { z } from "zod";
import { glance } from "../capture/entry.ts";
import { changingTool } from "./changing-tool.ts";
import { pathSchema, targetOf } from "./paths.ts";

const schema = z.strictObject({
  path: pathSchema.describe("The file or folder, relative to the workspace. A link is removed, not followed."),
});

export const deleteTool = changingTool(
  { name: "fs.delete", description: "Deletes a file, or a folder with all in it. It is captured first.", schema },
  ({ path: given }, place) => {
    const { path, effect } = targetOf("delete", given, place);
    return {
      effects: [effect],
      obstacle: () => (glance(path) ? undefined : `${given} does not exist`),
      intend: async (before) =>
        new Map([...before.keys()].filter((key) => isWithin(key, path)).map((key) => [key, null])),
      async act() {
        await rm(path, { recursive: true });
        return {};
      },
    };
  },
);
