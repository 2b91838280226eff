import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Json, Place } from "@qualm/core";
import { buildSync } from "esbuild";
import type { Call } from "./step.ts";

/** A step to perform, or a capture to undo. */
export interface Order {
  place: Place;
  call?: Call;
  capture?: Json;
  interrupted?: boolean;
  diesAt?: number;
}

export interface Remains {
  /** The last capture that was logged. */
  capture: Json | undefined;
  changesMade: number | undefined;
  /** Undefined if the process died first. */
  result: Record<string, unknown> | undefined;
}

const cache = join(import.meta.dirname, "../../../../node_modules/.cache/qualm-tools");
let bundle: string | undefined;

export function mortalScript(): string {
  if (bundle) return bundle;
  bundle = join(cache, `mortal-${process.env.VITEST_POOL_ID}.mjs`);
  buildSync({
    entryPoints: [join(import.meta.dirname, "mortal.ts")],
    outfile: bundle,
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["libpg-query"],
    banner: { js: "import{createRequire as $r}from'module';const require=$r(import.meta.url);" },
  });
  return bundle;
}

/** Carries out the order in a process of its own. */
export function dispatch(
  order: Order,
  { script = mortalScript(), node = process.execPath, uid = process.getuid?.() } = {},
): { child: ChildProcess; remains: Promise<Remains> } {
  const child = spawn(node, [script], {
    stdio: ["pipe", "pipe", "inherit"],
    cwd: "/",
    uid,
    gid: uid === process.getuid?.() ? undefined : uid,
  });
  child.stdin.end(JSON.stringify(order));
  const remains = text(child.stdout).then((output): Remains => {
    const lines = output.split("\n").slice(0, -1);
    return Object.assign({}, ...lines.map((line) => JSON.parse(line)));
  });
  return { child, remains };
}
