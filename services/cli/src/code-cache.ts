import { accessSync, constants, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

/** V8 compiles a function when it is first called, so a new cache takes in what this many calls have needed. */
const callsToLearnFrom = 10;

/**
 * Runs a bundle, which is one function expression in ASCII, from the bytecode that V8 made of it earlier. The build
 * writes that cache. If it is missing, or another version of Node made it, it is replaced if the folder can be written.
 */
export function runWithCodeCache(bundle: string): void {
  const cache = `${bundle}.cache`;
  // The last byte is the number of calls that are still to add to it.
  const stored = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(bundle, "latin1"), { filename: bundle, cachedData: stored?.subarray(0, -1) });
  const callsLeft = (script.cachedDataRejected ? undefined : stored?.at(-1)) ?? callsToLearnFrom;
  // The build chooses its calls, and leaves the cache finished.
  if (process.env.QUALM_EXTEND_CODE_CACHE) process.on("exit", () => save(cache, script, 0));
  else if (callsLeft > 0) process.on("exit", () => save(cache, script, callsLeft - 1));
  script.runInThisContext()(createRequire(bundle), bundle);
}

function save(cache: string, script: Script, callsLeft: number): void {
  const draft = `${cache}.${process.pid}`;
  try {
    accessSync(dirname(cache), constants.W_OK);
    writeFileSync(draft, Buffer.concat([script.createCachedData(), Buffer.of(callsLeft)]), { flush: true });
    renameSync(draft, cache);
  } catch {
    // An installation that is read-only starts more slowly.
  }
}
