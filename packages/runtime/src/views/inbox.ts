import {
  type AffectReading,
  describeAction,
  InputError,
  isChange,
  messageOf,
  type RunState,
  stepOf,
  type TrustReading,
} from "@qualm/core";
import type { EventLog } from "@qualm/log";
import { type Preview, previewAction, previewedTools } from "@qualm/tools";
import type { SimilarAnswer } from "@qualm/trust";
import { actorOf } from "../gate/actor.ts";
import { placeOf } from "../gate/place.ts";
import { attemptOf, questionOf } from "../gate/readings.ts";
import { runOfApproval } from "../ids.ts";
import { type ApprovalReport, approvalsOf, listApprovals } from "../operations/report.ts";
import { RunWatch } from "../operations/watch.ts";
import type { Runtime } from "../runtime.ts";

export type { Preview };

export type InboxItem = ApprovalReport & { title: string };

export interface Inbox {
  /** Like requests together, and the longest waiting first. */
  groups: InboxItem[][];
  isCutShort: boolean;
}

/** What helps to answer a question, besides the question itself. */
export interface ApprovalContext {
  /** The run's name or goal. */
  purpose?: string;
  scars: AffectReading["scars"];
  trust?: TrustReading;
  similar: SimilarAnswer[];
  canPreview: boolean;
}

const mostItems = 1000;
const mostSimilar = 5;

export async function inboxOf({ log }: Runtime): Promise<Inbox> {
  const items: InboxItem[] = [];
  for await (const approval of listApprovals(log)) {
    const item =
      approval.kind === "plan" ? await planItem(log, approval) : { ...approval, title: describeAction(approval) };
    if (items.push(item) > mostItems) break;
  }
  const oldestFirst = items.slice(0, mostItems).sort((a, b) => a.requestedAt.localeCompare(b.requestedAt));
  const groups = Map.groupBy(oldestFirst, likenessOf);
  return { groups: [...groups.values()], isCutShort: items.length > mostItems };
}

/** Whoever reviews a plan must see all of its steps, not only those that would ask. */
async function planItem(log: EventLog, approval: ApprovalReport): Promise<InboxItem> {
  const { state } = await new RunWatch(log, approval.run).catchUp();
  const asks = new Map(approval.later.map((ask) => [ask.step, ask]));
  const later = state.steps.map(
    ({ spec: { id, tool, args, undo, verify } }) => asks.get(id) ?? { step: id, tool, args, undo, verify },
  );
  return { ...approval, later, title: `Review ${state.start.name ?? "a plan"}` };
}

/** Requests are alike if they differ only in their numbers, and put the same kinds of thing at the same risk. */
function likenessOf({ id, kind, title, undo, verify, effects = [] }: InboxItem): string {
  if (kind !== "step" && kind !== "veto") return id;
  const risks = effects.filter(isChange).map(({ verb, recovery, tags = [] }) => `${verb} ${recovery} ${tags}`);
  const calls = [title, undo && describeAction(undo), verify && describeAction(verify)];
  return JSON.stringify([kind, calls, [...new Set(risks)].sort()]).replace(/\d+/g, "0");
}

export async function approvalContext(runtime: Runtime, id: string): Promise<ApprovalContext> {
  const run = runOfApproval(id);
  const { state } = await new RunWatch(runtime.log, run).catchUp();
  const approval = openApproval(run, state, id);
  const { step, kind } = approval;
  const { check } = stepOf(state, step);
  const purpose = state.start.goal?.text ?? state.start.name;
  if (!check || kind === "plan") return { purpose, scars: [], similar: [], canPreview: false };

  const actor = actorOf({ id: run, state });
  const question = questionOf(actor, attemptOf(runtime, actor, step, check.case), check);
  const { affect, trust } = check.case.readings ?? {};
  return {
    purpose,
    scars: affect?.scars ?? [],
    // The point of a spot check is an answer that the model's opinion has not coloured.
    trust: trust?.spotCheck ? undefined : trust,
    similar: (await runtime.view.trust()).similar(question, mostSimilar),
    canPreview: obstacleToPreview(runtime, state, approval) === undefined,
  };
}

/** Tries the waiting call out, and keeps nothing of it. */
export async function previewApproval(runtime: Runtime, id: string): Promise<Preview> {
  const { id: run, state } = await runtime.loadRun(runOfApproval(id));
  const action = openApproval(run, state, id);
  const obstacle = obstacleToPreview(runtime, state, action);
  if (obstacle) throw new InputError(`It can't be tried out, because ${obstacle}.`);
  try {
    return runtime.log.redacted(await previewAction(action, placeOf(runtime, state.start.workspace)), state.secrets);
  } catch (error) {
    throw new InputError(runtime.log.redacted(messageOf(error), state.secrets));
  }
}

function obstacleToPreview(
  { settings }: Runtime,
  { start }: RunState,
  { tool, effects = [] }: ApprovalReport,
): string | undefined {
  if (!previewedTools.includes(tool)) return `${tool} has no trial`;
  if (start.host !== settings.host) return `its workspace is on ${start.host}`;
  // A trial is kept from such effects, and an empty diff would make the gravest calls look harmless.
  const reachesFurther = effects.some(({ recovery }) => recovery === "impossible" || recovery === "compensation");
  return reachesFurther ? "it does more than can be captured" : undefined;
}

function openApproval(run: string, state: RunState, id: string): ApprovalReport {
  const approval = approvalsOf(run, state).find((each) => each.id === id);
  if (approval) return approval;
  throw new InputError(`${id} is not an open approval: it has been answered, or its run has moved on.`);
}
