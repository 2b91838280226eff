// qualm --plugin plugin.mjs check "acme purge-cache eu"
import { appendFile } from "node:fs/promises";
import { resolve } from "node:path";
import { defineTool } from "qualm";
import { z } from "zod";

const addEntry = defineTool({
  name: "changelog.add",
  description: "Adds a line to the changelog.",
  schema: z.object({ line: z.string() }),
  effects: [{ verb: "modify", file: "CHANGELOG.md" }],
  run: ({ line }, { workspace }) => appendFile(resolve(workspace, "CHANGELOG.md"), `- ${line}\n`),
});

const acme = {
  program: "acme",
  resource: "acme://cdn/<1>",
  rules: [
    { on: "status", does: "read" },
    { on: "purge-cache", does: "delete", harm: { outage: 0.7 }, note: "empties the CDN's cache" },
  ],
};

export default { tools: [addEntry], commands: [acme] };
