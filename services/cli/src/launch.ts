import { dirname, join } from "node:path";
import { runWithCodeCache } from "./code-cache.ts";

// The file behind `qualm`, built as CommonJS, which Node starts sooner than a module. A hook runs twice for every tool
// call of a coding agent, so it has a bundle of its own and loads nothing else.

const [command, first = "-"] = process.argv.slice(2);

if (command === "hook" && !/^(?:-|install$|uninstall$|help$)/.test(first)) {
  try {
    runWithCodeCache(join(dirname(__filename), "hook.cjs"));
  } catch (error) {
    console.error(`qualm: the call is blocked, as the hook could not start. ${error}`);
    process.exit(2);
  }
} else {
  const main = "./lib/main.js";
  void import(main);
}
