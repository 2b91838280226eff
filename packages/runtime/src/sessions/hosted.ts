import { setTimeout as sleep } from "node:timers/promises";
import { type Action, type Json, nextMove, openSteps, type RunState, type StepState } from "@qualm/core";
import { settleHosted } from "@qualm/tools";
import type { Drive } from "../drive.ts";
import { placeOf } from "../gate/place.ts";
import { eventsOfAnswer } from "../operations/answer.ts";
import type { Runtime } from "../runtime.ts";
import { personIn } from "../settings.ts";
import { requestApproval } from "../steps/approval.ts";
import { feel } from "../steps/feel.ts";
import { rest } from "./rest.ts";
import type { CallResult } from "./result.ts";
import { asLogged, keepSession, type SessionOptions } from "./session.ts";
import { isCallOf, stepFor, type Taking, takeFurther } from "./steps.ts";

/** A call that is held back for no longer than this in all waits, instead of being turned away. */
const longestWaitMs = 10_000;

/** What a host says once it has dealt with a call. */
export interface HostReport {
  /** The host's id for the call, if it has one. */
  call?: string;
  /** `refused`: it never ran. `detached`: it goes on in the background, so its changes are not known yet. */
  ending: "succeeded" | "failed" | "refused" | "detached";
  output: Json;
  error?: string;
}

/** A session whose calls another program runs, between two visits that may be two processes. */
export interface HostedSession {
  id: string;
  workspace: string;
  /**
   * Checks, captures and logs. `completed` means that the host may go ahead: if `hostAsks` is set in the result, only
   * once its user has said yes.
   */
  before(action: Action, options: Taking & { call?: string }): Promise<CallResult & { hostAsks?: boolean }>;
  /** Records how a call ended. */
  after(action: Action, report: HostReport): Promise<void>;
}

export async function openHostedSession(runtime: Runtime, options: SessionOptions): Promise<HostedSession> {
  const { id, workspace, keeper } = await keepSession(runtime, options);
  return {
    id,
    workspace,
    async before(given, { call, ...taking }) {
      const action = asLogged(given);
      for (const deadline = Date.now() + longestWaitMs; ;) {
        const result = await keeper.holding(async (drive) => {
          const step = stepFor(drive.run, action, new Set(), { call });
          const taken = await takeFurther(drive, step, taking, true);
          rest(drive.run);
          // The commit reads what people appended meanwhile. An undo would now write off the capture.
          await drive.run.commit();
          const isCalledOff = step.status === "rejected" || nextMove(drive.run.state, Date.now()).do === "rollback";
          if (isCalledOff) return { ...taken, status: "failed" as const, error: "It was called off before it began." };
          return { ...taken, hostAsks: step.acts.main?.hostAsks };
        });
        if (result.until === undefined || result.until > deadline || result.status !== "waiting") return result;
        await sleep(result.until - Date.now());
      }
    },
    after: (given, report) => keeper.holding((drive) => finish(drive, asLogged(given), report)),
  };
}

/** Without an id, it is the newest of the same calls: an older one is likely to have been refused by the host. */
function reportedStep(state: RunState, { tool, args }: Action, call: string | undefined): StepState | undefined {
  const running = openSteps(state).filter(({ hosted, status }) => hosted && status === "running");
  const byId = call === undefined ? undefined : running.findLast(({ hosted }) => hosted?.call === call);
  // A step that waited for its approval was made again under another id.
  const mayBeIt = ({ hosted, approved, window }: StepState): boolean =>
    call === undefined || hosted?.call === undefined || approved === true || window !== undefined;
  return byId ?? running.findLast((step) => mayBeIt(step) && isReportOf(step, { tool, args }));
}

/** Some hosts leave the folder out of their report, or give the one in which the command ended. */
function isReportOf(step: StepState, { tool, args }: Action): boolean {
  return isCallOf(step, asLogged({ tool, args: { ...args, cwd: step.spec.args.cwd } }));
}

async function finish(drive: Drive, action: Action, report: HostReport): Promise<void> {
  const { runtime, run } = drive;
  const { call, ending, output, error } = report;
  const step = reportedStep(run.state, action, call);
  const act = step?.acts.main;
  if (!step || !act) return;
  const { id } = step.spec;

  const untouched = ending === "refused" || undefined;
  const place = placeOf(runtime, run.state.start.workspace);
  const capture = ending === "detached" || untouched ? undefined : await settleHosted(act.capture, place);
  // Another hook may have rewritten the call, and then the yes was for something else.
  if (act.hostAsks && !untouched && isReportOf(step, action)) {
    requestApproval(run, { kind: "step", step: id, reasons: step.check?.decision.reasons ?? [] });
    const asked = step.approval && { ...step.approval, requestedAt: act.startedAt };
    if (asked)
      run.record(...eventsOfAnswer(runtime, run, asked, { approved: true, by: personIn(runtime.settings.env) }));
  }
  const ok = ending === "succeeded" || ending === "detached";
  run.record({ type: "step.finished", data: { step: id, part: "main", ok, output, error, untouched, capture } });
  if (!untouched) await feel(drive, step, ok ? { outcome: "succeeded" } : { outcome: "failed", story: error });
}
