import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";

/**
 * Runs a bundle, which is one function expression in ASCII, from the bytecode that V8 made of it last time. The build
 * writes that cache. Another version of Node refuses it, and then replaces it if the folder can be written.
 */
export function runWithCodeCache(bundle: string): void {
  const cache = `${bundle}.cache`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(bundle, "latin1"), { filename: bundle, cachedData });
  // V8 compiles a function when it is first called, so the cache is made last. The build adds call after call to it.
  if (!cachedData || script.cachedDataRejected || process.env.QUALM_EXTEND_CODE_CACHE) {
    process.on("exit", () => {
      const draft = `${cache}.${process.pid}`;
      try {
        writeFileSync(draft, script.createCachedData(), { flush: true });
        renameSync(draft, cache);
      } catch {
        // An installation that is read-only starts more slowly.
      }
    });
  }
  script.runInThisContext()(createRequire(bundle), bundle);
}
