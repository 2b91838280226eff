import { createReadStream, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Json, Tool, ToolSpec } from "@qualm/core";
import { z } from "zod";
import { mostOutputBytes, textOrBase64 } from "../bytes.ts";
import { glance } from "../capture/entry.ts";
import { hasCode, namesIn } from "../capture/names.ts";
import { pathSchema, targetOf, untouched } from "./paths.ts";

const mostListedEntries = 100_000;

function readingTool<Args extends { path?: string }>(
  spec: ToolSpec<Args>,
  read: (path: string) => Json | Promise<Json>,
): Tool<Args> {
  return {
    ...spec,
    assess(args, context) {
      const { path, effect } = targetOf("read", args.path ?? ".", context);
      return { effects: [effect], idempotent: true, notes: path };
    },
    async run(_, { assessment }) {
      try {
        return { ok: true, output: await read(assessment.notes as string) };
      } catch (error) {
        return untouched(hasCode(error, "ENOENT") ? `There is no such file or folder: ${assessment.notes}` : error);
      }
    },
  };
}

export const readTool = readingTool(
  {
    name: "fs.read",
    description: "Reads a file. Content that is not UTF-8 comes as { base64 }.",
    schema: z.strictObject({ path: pathSchema.describe("The file, relative to the workspace.") }),
  },
  async (path) => {
    if (!statSync(path).isFile()) throw new Error(`${path} is not a regular file`);
    const bytes = await buffer(createReadStream(path, { end: mostOutputBytes }));
    if (bytes.length > mostOutputBytes) {
      throw new Error(`${path} is larger than ${mostOutputBytes >> 20} MB: read a part of it with the shell tool`);
    }
    return { content: textOrBase64(bytes) };
  },
);

export const listTool = readingTool(
  {
    name: "fs.list",
    description: "Lists a folder: the name, type and size of each entry.",
    schema: z.strictObject({
      path: pathSchema.optional().describe("The folder, relative to the workspace. Default: the workspace."),
    }),
  },
  (path) => {
    const names = namesIn(path);
    if (names.length > mostListedEntries) throw new Error(`${path} has more than ${mostListedEntries} entries`);
    const entries = names.flatMap((name) => {
      const entry = glance(join(path, name));
      return entry ? [{ name, type: entry.type, size: entry.size }] : [];
    });
    return { entries };
  },
);
