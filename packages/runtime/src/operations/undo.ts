import {
  describeAction,
  type EventData,
  InputError,
  isChange,
  type Leftover,
  type NewEvent,
  overlaps,
  runStream,
} from "@qualm/core";
import { isFileCapture } from "@qualm/tools";
import { stepsToUndo } from "../activities/rollback.ts";
import { actorOf } from "../gate/actor.ts";
import { attemptOf, questionOf } from "../gate/readings.ts";
import type { Host } from "../host.ts";
import type { Journal } from "../journal.ts";
import type { Runtime } from "../runtime.ts";
import { feelingsAbout } from "../steps/feel.ts";
import { compensationOf } from "../undo/compensate.ts";
import { restore } from "../undo/restore.ts";
import { Standing } from "../undo/standing.ts";
import { lastingEffects } from "../undo/undo-step.ts";

export type UndoRequest = Omit<EventData<"run.undo_requested">, "automatic" | "step"> & {
  /** Only this step, or for `true`, the newest that is left. */
  step?: string | true;
  /** What damage the run did. It leaves a scar, and counts as a rejection. */
  harm?: string;
};

export interface UndoReport {
  run: string;
  undone: { step: string; restored: string[]; compensation?: string; diff?: string }[];
  refused: Leftover[];
}

export async function undoRun(runtime: Runtime, host: Host, id: string, wanted: UndoRequest): Promise<UndoReport> {
  const run = await runtime.loadRun(id);
  const request = resolveRequest(run, wanted);
  const { harm } = wanted;
  const { version } = await runtime.log.head(runStream(id));
  const harmEvents = harm === undefined ? [] : await harmIn(runtime, run, request, harm);
  await run.intervene(() => [...harmEvents, { type: "run.undo_requested", data: request }]);
  await host.settle(id);

  const undone: UndoReport["undone"] = [];
  for await (const event of runtime.log.read(runStream(id), version)) {
    if (event.type === "step.undone") undone.push({ step: event.data.step, restored: event.data.restored });
    if (event.type === "run.ended" && !event.data.idle) return { run: id, undone, refused: event.data.left };
  }
  throw new Error(
    `The undo of run ${id} is logged, but another process holds the run. \`qualm resume ${id}\` continues it.`,
  );
}

/** What an undo would do, with nothing changed. `cleared` are resources that other undos would have restored first. */
export async function previewUndo(
  runtime: Runtime,
  id: string,
  wanted: UndoRequest,
  cleared: readonly string[] = [],
): Promise<UndoReport> {
  const run = await runtime.loadRun(id);
  const request = resolveRequest(run, wanted);
  const report: UndoReport = { run: id, undone: [], refused: [] };
  const restoredSoFar = (): string[] => [...cleared, ...report.undone.flatMap(({ restored }) => restored)];
  const standing = new Standing({ runtime, run });
  for (const step of stepsToUndo(run.state, request)) {
    const { main } = step.acts;
    if (step.child) {
      const inChild = await previewUndo(runtime, step.child, { by: request.by, force: request.force }, restoredSoFar());
      report.undone.push(...inChild.undone.map((each) => ({ ...each, step: `${step.spec.id}/${each.step}` })));
      report.refused.push(...inChild.refused.map((each) => ({ ...each, step: `${step.spec.id}/${each.step}` })));
    }
    if (!main || step.child) continue;
    const held = standing.hold(step);
    if (held) {
      report.refused.push(held);
      continue;
    }
    let preview = await restore({ runtime, run }, step, main, { dryRun: true, force: request.force });
    // A newer step's changes are in the way now, but would be gone by this step's turn.
    const isCleared = ({ resource }: { resource: string }): boolean =>
      restoredSoFar().some((each) => overlaps(each, resource));
    if (preview.refused.length > 0 && preview.refused.every(isCleared)) {
      preview = await restore({ runtime, run }, step, main, { dryRun: true, force: true });
      // A table that a newer step dropped or altered has no diff to show yet.
      const isBlind =
        preview.refused.length > 0 && preview.refused.every(isCleared) && !isFileCapture(main.capture ?? null);
      if (isBlind) preview = { restored: preview.refused.map(({ resource }) => resource), refused: [] };
    }
    const { restored, refused, diff } = preview;
    standing.note(step, refused);
    const undo = compensationOf(step);
    const left = refused.length > 0 ? refused : lastingEffects(step, restored);
    report.refused.push(...left.map((refusal) => ({ step: step.spec.id, ...refusal })));
    if (left.length === 0 || (refused.length === 0 && restored.length > 0)) {
      report.undone.push({ step: step.spec.id, restored, diff, compensation: undo && describeAction(undo) });
    }
  }
  return runtime.log.redacted(report, run.state.secrets);
}

function resolveRequest(
  { id, state }: Journal,
  { by, step, force, displaced }: UndoRequest,
): EventData<"run.undo_requested"> {
  if (!state.end && !state.start.session)
    throw new InputError(`Run ${id} has not ended. \`qualm cancel ${id}\` stops it and rolls it back.`);
  if (step === true) return { by, force, displaced, step: stepsToUndo(state, { by })[0]?.spec.id };
  if (step !== undefined && !state.stepsById.has(step)) {
    throw new InputError(`Run ${id} has no step ${JSON.stringify(step)}. \`qualm show ${id}\` lists its steps.`);
  }
  return { by, step, force, displaced };
}

/** The scars and the rejections that a harmful run leaves, for each change that it or its children made. */
async function harmIn(
  runtime: Runtime,
  run: Journal,
  { step: only, by }: UndoRequest,
  story: string,
): Promise<NewEvent[]> {
  const actor = actorOf(run);
  const events: NewEvent[] = [];
  for (const step of run.state.acted) {
    if ((only ?? step.spec.id) !== step.spec.id) continue;
    if (step.child) events.push(...(await harmIn(runtime, await runtime.loadRun(step.child), { by }, story)));
    if (!step.check?.case.effects.some(isChange)) continue;
    events.push(...feelingsAbout(runtime, run, step, { outcome: "harmed", story, by }));
    if (!step.check.decision.sources.includes("cost")) continue;
    const question = questionOf(actor, attemptOf(runtime, actor, step.spec.id, step.check.case), step.check);
    events.push({
      type: "trust.answered",
      data: { question, approver: by, approved: false, kind: "harm", reason: story },
    });
  }
  return events;
}
