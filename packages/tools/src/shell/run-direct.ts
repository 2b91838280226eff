import type { Json, Outcome, RunContext, StepContext } from "@qualm/core";
import type { Attempt } from "../capture/attempt.ts";
import { seal } from "../capture/capture.ts";
import { fileContent } from "../capture/content.ts";
import { freshSnapshot, settle } from "../capture/direct.ts";
import { takeSnapshot } from "../capture/snapshot.ts";
import { saving } from "../capture/store.ts";
import { takeBack } from "../capture/undo.ts";
import { type Command, type Execution, execute } from "../confinement/execute.ts";
import { untouched } from "../fs/paths.ts";
import { isWorthCapturing, scopeOf, skipFor } from "../pricing/scope.ts";
import { complaintOf, outcomeOf } from "./outcome.ts";
import { claimTemp } from "./own-temp.ts";
import { unapprovedHook } from "./planted.ts";
import type { Reach } from "./reach.ts";
import { ownRoots } from "./roots.ts";
import { directSandbox } from "./view.ts";

/** Captures all that the command might change. */
export function captureAhead(reach: Reach, context: StepContext, attempt: string): Promise<Json> {
  const { effects } = context.assessment;
  const skip = skipFor(effects, context);
  const roots = reach.isUnreadable || reach.isUnknown ? ownRoots(reach, context) : [];
  const isPromised = reach.isUnreadable && reach.isConfined && !reach.isUnknown;
  const scope = [
    ...scopeOf(effects, skip),
    ...roots.filter((root) => isPromised || isWorthCapturing(root, skip, context)),
  ];
  return saving(context, async (save) => seal({ ...(await takeSnapshot(scope, skip, save)), attempt }, save));
}

async function executeDirectly(
  command: Command,
  reach: Reach,
  context: StepContext,
  attempt: Attempt,
): Promise<Execution> {
  const sandbox = reach.isConfined ? directSandbox(reach, context) : undefined;
  const execution = await execute(command, sandbox, attempt, context.signal);
  // What was read and priced needs no confinement to be safe.
  const mayGoWithout = sandbox && !reach.isUnreadable && !reach.isUnknown && !context.signal.aborted;
  return !execution.started && mayGoWithout ? execute(command, undefined, attempt, context.signal) : execution;
}

/** Runs the command on the real files, which `context.capture` holds, and then compares. */
export async function runDirect(
  command: Command,
  reach: Reach,
  context: RunContext,
  attempt: Attempt,
): Promise<Outcome> {
  const snapshot = await freshSnapshot(context, () => captureAhead(reach, context, attempt.id));
  const execution = await executeDirectly(command, reach, context, attempt);
  const outcome =
    execution.started || context.signal.aborted
      ? outcomeOf(execution, reach, context)
      : untouched(`The command could not be confined, so it did not run: ${complaintOf(execution)}`);
  if (!snapshot?.watch.roots.length) return outcome;

  const { changes, capture } = await settle(snapshot, context);
  claimTemp(changes, context);
  // The attempt's folder is about to go, and with it the time of death that the first capture depends on.
  await context.record(capture);

  const error = unapprovedHook(changes, ({ path }) => fileContent(path), reach, context);
  if (!error) return { ...outcome, capture };
  await takeBack(changes, context);
  return { ...outcome, ok: false, error, capture };
}
