import { coalesce } from "@qualm/core";
import { approvalsUnder, cancelRun, type Host, type RunReport, type Runtime, RunWatch, reportOf } from "@qualm/runtime";
import { type JsonOption, person } from "./connect.ts";
import { exitCodeOfStatus, exitCodes } from "./exit-codes.ts";
import { print, printJson, tell } from "./output.ts";
import { promptFor } from "./prompt.ts";
import { approvalLines } from "./render/approval.ts";
import { progressOf } from "./render/progress.ts";
import { outcomeLines } from "./render/report.ts";

const progressIntervalMs = 100;
const workerPatienceMs = 10_000;
/** What a command logs itself. The rest comes from whoever drives the run. */
const requests = ["run.started", "run.cancel_requested", "approval.answered"];

export interface FollowOptions extends JsonOption {
  /** Events from before this time have been shown already. */
  since: number;
  /** Ask at the terminal, if there is one. */
  mayPrompt?: boolean;
  /** Where progress goes, if not to standard error. */
  show?: typeof tell;
}

/** Takes a run as far as it goes, showing its progress. Ctrl-C cancels it. */
export async function follow(runtime: Runtime, host: Host, run: string, options: FollowOptions): Promise<RunReport> {
  const { show = tell } = options;
  let hasMoved = false;
  const watch = new RunWatch(runtime.log, run, (_source, event, state) => {
    if (event.at < options.since) return;
    hasMoved ||= !requests.includes(event.type);
    show(...progressOf(event, state));
  });
  const remindOfWorker = (): void => {
    if (hasMoved || !runtime.settings.temporal) return;
    tell("No worker has moved the run yet. It needs a `qualm worker` on its host.");
  };
  const showProgress = coalesce(async () => void (await watch.catchUp()));
  const cancel = (): void => {
    tell("Cancelling and rolling back. Press Ctrl-C again to leave that to `qualm resume`.");
    process.once("SIGINT", () => process.exit(exitCodes.failed));
    cancelRun(runtime, run, person()).then(
      () => host.wake(run),
      () => {},
    );
  };
  const isInteractive = (options.mayPrompt ?? true) && !options.json && process.stdin.isTTY && process.stderr.isTTY;

  for (let isAnswered = true; isAnswered;) {
    const timer = setInterval(() => showProgress().catch(() => {}), progressIntervalMs);
    const reminder = setTimeout(remindOfWorker, workerPatienceMs);
    process.once("SIGINT", cancel);
    try {
      await host.settle(run);
    } finally {
      clearInterval(timer);
      clearTimeout(reminder);
      process.off("SIGINT", cancel);
    }
    await showProgress();
    const approvals = watch.status === "waiting" ? await approvalsUnder(runtime.log, run) : [];
    show(...(isInteractive ? approvals.slice(0, 1) : approvals).flatMap(approvalLines));
    isAnswered = isInteractive && approvals[0] !== undefined && (await promptFor(runtime, approvals[0]));
    if (isAnswered && approvals[0]) await host.wake(approvals[0].run);
  }
  return reportOf(runtime.log, run);
}

/** Prints how a run stands, and returns the exit code for that. */
export async function conclude(report: RunReport, { json }: JsonOption): Promise<number> {
  if (json) await printJson(report);
  else print(...outcomeLines(report));
  return exitCodeOfStatus[report.status];
}
