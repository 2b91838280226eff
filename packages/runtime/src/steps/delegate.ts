import {
  type Budget,
  budgetLeft,
  InputError,
  isWithin,
  messageOf,
  type NewEvent,
  openSteps,
  type RunState,
  readySteps,
  runStream,
  type StepState,
  shareOf,
} from "@qualm/core";
import { ConflictError } from "@qualm/log";
import { checkPlan } from "@qualm/planner";
import type { Drive } from "../drive.ts";
import { startEvent } from "../operations/start.ts";
import { delegateTool } from "./control-tools.ts";

const deepestDelegation = 5;

/** Steps that start together share what is left, so that all the children together can't spend more than their parent. */
export function childShare(state: RunState, step: StepState): Budget {
  const ready = [...new Set([step, ...readySteps(state, Date.now())])];
  const children = ready.filter(({ spec, status }) => spec.tool === delegateTool.name && status !== "verifying");
  return shareOf(budgetLeft(state, openSteps(state)), children.length, ready.length);
}

/** The first event of a step's child run. Its rights and budget are at most the parent's. */
export function childStart({ runtime, run }: Drive, step: StepState, budget: Budget): NewEvent<"run.started"> {
  const { start, agent: parent, principals } = run.state;
  const { agent, goal, steps } = delegateTool.schema.parse(step.check?.case.action.args);
  // A plan can carry compensations, and those count only if a person wrote them.
  if (steps && start.goal) throw new InputError("A model delegates a goal, not steps.");
  const ancestors = [...(start.ancestors ?? []), { run: run.id, agent: parent }];
  if (ancestors.length > deepestDelegation) throw new InputError(`Delegation goes at most ${deepestDelegation} deep.`);

  const profile = runtime.view.governance.agent(agent);
  if ((profile.host ?? start.host) !== start.host)
    throw new InputError(`Agent ${agent} works on ${profile.host}, and a child runs on its parent's host.`);
  const { data } = startEvent(runtime, {
    agent,
    folder: start.workspace,
    host: start.host,
    budget,
    ...(goal === undefined
      ? { steps: checkPlan({ steps }, [...runtime.tools.values()]).steps }
      : { goal, model: profile.model ?? start.goal?.model }),
  });
  if (!isWithin(data.workspace, start.workspace)) {
    throw new InputError(`Agent ${agent} works in ${data.workspace}, outside the workspace of ${parent}.`);
  }
  return { type: "run.started", data: { ...data, ancestors, principals: [...principals, parent] } };
}

/** Creates the step's child run unless it exists, and wakes it. The parent logs its id first, so a crash loses neither. */
export async function ensureChild(drive: Drive, step: StepState): Promise<void> {
  const { runtime, run } = drive;
  const { child } = step;
  if (!child || step.status !== "suspended") return;
  try {
    if ((await runtime.log.head(runStream(child))).version === 0)
      await runtime.createRun(child, childStart(drive, step, step.lent ?? {}));
  } catch (error) {
    if (error instanceof InputError)
      return run.record({ type: "step.invalid", data: { step: step.spec.id, error: messageOf(error) } });
    if (!(error instanceof ConflictError)) throw error;
  }
  await drive.wake(child);
}

/** Finishes a step whose child run has ended. */
export async function finishWithChild({ runtime, run }: Drive, step: StepState, child: string): Promise<void> {
  if ((await runtime.log.last(runStream(child)))?.type !== "run.ended") return;
  const { end, summary, spent, acted } = (await runtime.loadRun(child, undefined, true)).state;
  if (!end) return;
  const { id } = step.spec;
  const ok = end.status === "completed";
  const output = { run: child, status: end.status, summary: summary ?? end.reason };
  const error = ok ? undefined : `Its child run ${child} ended as ${end.status}. ${end.reason}`;
  run.record({ type: "step.finished", data: { step: id, part: "main", ok, output, error, spent } });

  // A retry must neither repeat what the child left in place nor ask again after a no.
  const isTakenBack = end.status === "rolled_back" && ![...acted].some(({ committed }) => committed);
  if (error && step.status === "retrying" && !isTakenBack)
    run.record({ type: "step.invalid", data: { step: id, error } });
}
