import { jsonSchema, type ToolSpec } from "@qualm/core";
import { z } from "zod";

const texts = z.record(z.string(), z.string());

export const tools: ToolSpec[] = [
  {
    name: "fs.write",
    description: "Writes a file.",
    schema: z.strictObject({ path: z.string(), content: z.string(), append: z.boolean().default(false) }),
  },
  { name: "fs.read", description: "Reads a file.", schema: z.object({ path: z.string(), lines: z.int().optional() }) },
  {
    name: "shell",
    description: "Runs a command.",
    schema: z.strictObject({ command: z.string(), env: texts.optional() }),
    codeArgs: { command: "env" },
  },
  {
    name: "http",
    description: "Sends a request.",
    schema: z.strictObject({
      method: z.enum(["GET", "POST"]).default("GET"),
      url: z.url(),
      headers: texts.optional(),
      json: jsonSchema.optional(),
    }),
  },
];
