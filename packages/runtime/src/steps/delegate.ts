import {
  type EventData,
  InputError,
  isWithin,
  messageOf,
  type NewEvent,
  remaining,
  runStream,
  type StepState,
} from "@qualm/core";
import { ConflictError } from "@qualm/log";
import { checkPlan } from "@qualm/planner";
import type { Drive } from "../drive.ts";
import { startEvent } from "../operations/start.ts";
import { delegateTool } from "./control-tools.ts";

const deepestDelegation = 5;

/** The first event of a step's child run. Its rights and budget are at most the parent's. */
export function childStart({ runtime, run }: Drive, step: StepState): NewEvent<"run.started"> {
  const { start, spent, agent: parent, principals } = run.state;
  const { agent, goal, steps } = delegateTool.schema.parse(step.check?.case.action.args);
  // A plan can carry compensations, and those count only if a person wrote them.
  if (steps && start.goal) throw new InputError("A model delegates a goal, not steps.");
  const ancestors = [...(start.ancestors ?? []), { run: run.id, agent: parent }];
  if (ancestors.length > deepestDelegation) throw new InputError(`Delegation goes at most ${deepestDelegation} deep.`);

  const profile = runtime.view.governance.agent(agent);
  const { data } = startEvent(runtime, {
    agent,
    folder: start.workspace,
    host: start.host,
    budget: remaining(start.budget, { ...spent, steps: spent.steps + 1 }),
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
      await runtime.createRun(child, childStart(drive, step));
  } catch (error) {
    if (error instanceof InputError)
      return run.record({ type: "step.invalid", data: { step: step.spec.id, error: messageOf(error) } });
    if (!(error instanceof ConflictError)) throw error;
  }
  await drive.wake(child);
}

type ChildOutcome = Omit<EventData<"step.finished">, "step" | "part">;

export async function outcomeOfChild({ runtime }: Drive, child: string): Promise<ChildOutcome | undefined> {
  if ((await runtime.log.last(runStream(child)))?.type !== "run.ended") return undefined;
  const { end, summary, spent } = (await runtime.loadRun(child)).state;
  if (!end) return undefined;
  const ok = end.status === "completed";
  return {
    ok,
    output: { run: child, status: end.status, summary: summary ?? end.reason },
    error: ok ? undefined : `Its child run ${child} ended as ${end.status}. ${end.reason}`,
    spent,
  };
}
