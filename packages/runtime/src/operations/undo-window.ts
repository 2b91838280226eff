import { isChange, type Leftover, runOfStream, runStream } from "@qualm/core";
import { stepsToUndo } from "../activities/rollback.ts";
import { stepKey } from "../audit/history.ts";
import type { Host } from "../host.ts";
import { rootOf } from "../ids.ts";
import type { Runtime } from "../runtime.ts";
import { unfinishedRuns } from "./report.ts";
import { previewUndo, type UndoReport, type UndoRequest, undoRun } from "./undo.ts";

export interface WindowRequest extends Pick<UndoRequest, "by" | "force" | "harm"> {
  /** What others did on its behalf counts as its own. */
  agent: string;
  since: number;
  until?: number;
}

export interface WindowReport {
  agent: string;
  /** In the order of undoing: newest first, across runs. */
  undone: (UndoReport["undone"][number] & { run: string })[];
  refused: (Leftover & { run: string })[];
}

/** A step, or with none named, all that is left of the run. */
type Target = { run: string; step?: string; resource: string };

/** Takes back every change that an agent began within a window. */
export function undoWindow(runtime: Runtime, host: Host, request: WindowRequest): Promise<WindowReport> {
  const { by, force, harm } = request;
  return overWindow(runtime, request, ({ run, step }) => undoRun(runtime, host, run, { by, force, harm, step }));
}

/** What `undoWindow` would do, with nothing changed. */
export function previewWindow(runtime: Runtime, request: WindowRequest): Promise<WindowReport> {
  const { by, force } = request;
  return overWindow(runtime, request, ({ run, step }, { undone }) =>
    previewUndo(
      runtime,
      run,
      { by, force, step },
      undone.flatMap(({ restored }) => restored),
    ),
  );
}

async function overWindow(
  runtime: Runtime,
  request: WindowRequest,
  takeBack: (target: Target, soFar: WindowReport) => Promise<UndoReport>,
): Promise<WindowReport> {
  const report: WindowReport = { agent: request.agent, undone: [], refused: [] };
  const open = new Set((await unfinishedRuns(runtime.log)).map(rootOf));
  for (const { run, step, resource } of await targetsIn(runtime, request, open)) {
    if (open.has(rootOf(run))) {
      const reason = `its run has not ended; \`qualm cancel ${rootOf(run)}\` stops it and rolls it back`;
      report.refused.push({ run, step: step ?? "", resource, reason });
      continue;
    }
    const { undone, refused } = await takeBack({ run, step, resource }, report);
    for (const each of undone) report.undone.push({ run, ...each });
    for (const each of refused) report.refused.push({ run, ...each });
  }
  return report;
}

/** Newest first. Two changes to one resource never overlap, so the order in which they began is the order of their effects. */
async function targetsIn(
  runtime: Runtime,
  { agent, since, until, by }: WindowRequest,
  open: ReadonlySet<string>,
): Promise<Target[]> {
  const begun = new Map<string, { run: string; step: string }>();
  for await (const { stream, data } of runtime.log.events({
    types: ["step.started"],
    since,
    until,
    newestFirst: true,
  })) {
    const run = runOfStream(stream) ?? stream;
    if (data.part === "main") begun.set(stepKey(run, data.step), { run, step: data.step });
  }

  const resources = new Map<string, string>();
  const leftInRun = new Map<string, number>();
  for (const run of new Set([...begun.values()].map((target) => target.run))) {
    if (!(await mayInvolve(runtime, run, agent))) continue;
    const steps = stepsToUndo((await runtime.loadRun(run)).state, { by });
    leftInRun.set(run, steps.length);
    for (const { spec, check, child, acts } of steps) {
      // A child run's steps are met in their own right.
      if (child || !check || ![check.case.agent, ...(check.case.principals ?? [])].includes(agent)) continue;
      resources.set(
        stepKey(run, spec.id),
        runtime.log.redacted(acts.main?.effects.find(isChange)?.resource ?? spec.tool),
      );
    }
  }

  const stretches: [Target, ...Target[]][] = [];
  for (const [key, { run, step }] of begun) {
    const resource = resources.get(key);
    if (resource === undefined) continue;
    const last = stretches.at(-1);
    if (last?.[0].run === run) last.push({ run, step, resource });
    else stretches.push([{ run, step, resource }]);
  }
  // Where all that is left of a run comes in one stretch, one request takes it back.
  return stretches.flatMap((stretch) => {
    const [{ run, resource }] = stretch;
    return stretch.length === leftInRun.get(run) && !open.has(rootOf(run)) ? { run, resource } : stretch;
  });
}

/** Saves loading the runs of other agents. */
async function mayInvolve({ log }: Runtime, run: string, agent: string): Promise<boolean> {
  for await (const { data } of log.events({ stream: runStream(run), types: ["run.started", "run.handed_over"] })) {
    if (data.agent === agent || ("principals" in data && data.principals?.includes(agent))) return true;
  }
  return false;
}
