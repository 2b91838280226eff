import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defaultPolicy, type Json, type Place, type Tool } from "@qualm/core";

const record = async (): Promise<void> => {};

/** Does `work` in an empty workspace, under the default policy. */
export async function inScratchPlace<Result>(work: (place: Place) => Promise<Result>): Promise<Result> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-bench-")));
  const [workspace, home] = [join(root, "app"), join(root, "state")];
  const env = { PATH: process.env.PATH ?? "", HOME: join(root, "user") };
  try {
    mkdirSync(workspace);
    return await work({ workspace, home, env, captureKey: () => Buffer.alloc(32), guarded: [], policy: defaultPolicy });
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

/** One step as the runtime takes it, less the gate and the log. Returns its capture, if it made one. */
export async function bareStep<Args>(tool: Tool<Args>, args: Args, place: Place): Promise<Json | undefined> {
  const assessment = await tool.assess(args, { ...place, mayContact: true });
  const context = { ...place, assessment, idempotencyKey: "bench", signal: new AbortController().signal };
  const outcome = await tool.run(args, { ...context, capture: await tool.capture?.(args, context), record });
  if (!outcome.ok) throw new Error(outcome.error);
  return outcome.capture;
}

export async function capturedStep<Args>(tool: Tool<Args>, args: Args, place: Place): Promise<Json> {
  const capture = await bareStep(tool, args, place);
  if (capture === undefined) throw new Error("The step captured nothing.");
  return capture;
}

export async function bareUndo<Args>(tool: Tool<Args>, capture: Json, place: Place): Promise<void> {
  const undone = await tool.undo?.(capture, { ...place, interrupted: false, dryRun: false, force: false, record });
  if (!undone?.restored.length || undone.refused.length > 0) throw new Error("The step was not undone.");
}
