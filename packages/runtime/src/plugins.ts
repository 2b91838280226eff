import { readFile, realpath } from "node:fs/promises";
import { createRequire } from "node:module";
import { delimiter, isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError, type JsonObject, messageOf, nameSchema, type Tool } from "@qualm/core";
import { catalogueEntrySchema } from "@qualm/effects";
import { z } from "zod";

/** What the modules that an operator has named add. */
export interface Plugins {
  tools: Tool[];
  /** Catalogue entries, as under a policy's `commands`. */
  commands: JsonObject[];
  /** Each module, with the files that it is made of. They run unconfined, so no step may reach them. */
  files: Map<string, string[]>;
}

const mostFiles = 1000;
const method = z.custom((value) => typeof value === "function", "expected a tool made by defineTool");
const pluginSchema = z.strictObject({
  tools: z.array(z.object({ name: nameSchema, assess: method, run: method })).optional(),
  commands: z.array(catalogueEntrySchema).optional(),
});

/** Loads the modules in `list`, which is written like PATH. */
export async function loadPlugins(list: string): Promise<Plugins> {
  const plugins: Plugins = { tools: [], commands: [], files: new Map() };
  for (const path of new Set(list.split(delimiter).filter(Boolean))) {
    // A relative path would load whatever an agent had left in the current folder.
    if (!isAbsolute(path)) throw new InputError(`QUALM_PLUGINS holds absolute paths, and ${path} is not one.`);
    try {
      // A hook runs from cached bytecode, where `import()` has no loader.
      const { default: exported } = createRequire(path)(path) as { default?: Partial<Plugins> };
      const { error } = pluginSchema.safeParse(exported);
      if (error) throw new Error(`its default export is not { tools, commands }.\n${z.prettifyError(error)}`);
      plugins.tools.push(...(exported?.tools ?? []));
      plugins.commands.push(...(exported?.commands ?? []));
      plugins.files.set(path, await filesOf(path));
    } catch (error) {
      throw new InputError(`The plugin ${path} can't be loaded: ${messageOf(error)}`);
    }
  }
  return plugins;
}

/** A module and all that it imports by path. */
async function filesOf(entry: string): Promise<string[]> {
  const { init, parse } = await import("es-module-lexer");
  await init();
  const files = new Set([entry]);
  for (const file of files) {
    if (files.size > mostFiles) throw new Error(`it is made of more than ${mostFiles} files.`);
    if (!/\.m?[jt]s$/.test(file)) continue;
    // What is imported only on demand may not exist. It is guarded all the same, so that no step can supply it.
    const real = await realpath(file).catch(() => undefined);
    if (!real) continue;
    const [imports] = parse(await readFile(real, "utf8"));
    for (const each of imports) {
      const name = each.type === "dynamic" && each.glob ? "" : (each.specifier ?? "");
      if (/^(?:\.{0,2}\/|file:)/.test(name)) files.add(fileURLToPath(new URL(name, pathToFileURL(real))));
    }
  }
  return [...files];
}
