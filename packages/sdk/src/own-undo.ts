import { isDeepStrictEqual } from "node:util";
import type { Json, UndoContext } from "@qualm/core";
import { asJson } from "./as-json.ts";
import type { ToolContext, ToolDefinition } from "./definition.ts";

/** What a tool's own `undo` or `compensate` needs, as it is logged. */
export type OwnCapture = {
  args: Json;
  idempotencyKey: string;
  resources: string[];
  before?: Json;
  /** For `undo`, the state that the call left. For `compensate`, its output. Missing if the call never got that far. */
  after?: Json;
  /** The capture of the call's files, if it changes those too. */
  files?: Json;
};

const timeoutMs = 600_000;

/** Returns why the call can't be taken back, if it can't. */
export async function takeBack<Args>(
  definition: ToolDefinition<Args>,
  capture: OwnCapture,
  { workspace, dryRun, force, record }: UndoContext,
): Promise<string | undefined> {
  const { before = null, after } = capture;
  const args = capture.args as Args;
  const idempotencyKey = `${capture.idempotencyKey}-undo`;
  const context: ToolContext = { workspace, idempotencyKey, signal: AbortSignal.timeout(timeoutMs) };
  if (!definition.undo) {
    if (after === undefined) return "it did not finish, so it may have taken effect, and there is no output to go by";
    if (!dryRun) await definition.compensate?.(after, args, context);
    return undefined;
  }

  const read = async (): Promise<Json> => asJson(await definition.capture?.(args, context));
  const now = await read();
  if (isDeepStrictEqual(now, before)) return undefined;
  const isSomeoneElses = !isDeepStrictEqual(now, after);
  if (isSomeoneElses && !force)
    return after === undefined
      ? "the call did not finish, so the change may be someone else's"
      : "it has changed since";
  if (dryRun) return undefined;
  if (isSomeoneElses) await record({ ...capture, idempotencyKey, before: now, after: before, files: undefined });
  await definition.undo(before, args, context);
  return isDeepStrictEqual(await read(), before) ? undefined : "after its undo, it still differs from the capture";
}
