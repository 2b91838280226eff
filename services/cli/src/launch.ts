import { dirname, join } from "node:path";
import { runWithCodeCache } from "./code-cache.ts";

// The file behind `qualm`, built as CommonJS, which Node starts sooner than a module.

const args = process.argv.slice(2);
const [command = "help", first = "-"] = args;
/** They run for long, or read files that lie beside the modules. */
const isService = /^(?:up|worker|mcp|demo|lab|--)$/.test(command);
/** A plugin imports the SDK, which shares its classes with the modules only. */
const hasPlugins = Boolean(process.env.QUALM_PLUGINS) || args.some((word) => word.startsWith("--plugin"));
const wantsHelp = args.includes("--help") || args.includes("-h");

if (command === "hook" && !/^(?:-|install$|uninstall$|help$)/.test(first) && !wantsHelp) {
  // A hook runs twice for every tool call of a coding agent, so it has a bundle of its own and loads nothing else.
  try {
    runWithCodeCache(join(dirname(__filename), "hook.cjs"));
  } catch (error) {
    console.error(`qualm: the call is blocked, as the hook could not start. ${error}`);
    process.exit(2);
  }
} else if (isService || hasPlugins) {
  const main = "./lib/main.js";
  void import(main);
} else {
  runWithCodeCache(join(dirname(__filename), "command.cjs"));
}
