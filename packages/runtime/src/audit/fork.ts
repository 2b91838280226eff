import {
  erasureStream,
  type Fork,
  hasEnded,
  InputError,
  runStream,
  type Step,
  type StepState,
  triggerStepId,
} from "@qualm/core";
import { newRunId, rootOf } from "../ids.ts";
import { assertRunExists } from "../operations/report.ts";
import { startEvent } from "../operations/start.ts";
import type { Runtime } from "../runtime.ts";
import { foldRun } from "./state-at.ts";

/** Logs a new run that takes up a finished one from a step, and returns its id. A host then has to be woken for it. */
export async function forkRun(runtime: Runtime, run: string, step: string, otherWorkspace?: string): Promise<string> {
  const { log } = runtime;
  await assertRunExists(log, run);
  const state = await foldRun(log, { stream: runStream(run) }, (event) => log.reveal(event));
  const refuse = (why: string): InputError => new InputError(`Run ${run} can't be forked: ${why}.`);
  if (!state?.end) throw refuse("it has not ended");
  if (state.start.session) throw refuse("its steps come from an outside agent");
  if (rootOf(run) !== run) throw refuse(`it works within the limits of run ${rootOf(run)}, so fork that`);
  if ((await log.head(erasureStream(runStream(run)))).version > 0) throw refuse("some of it is erased");
  const index = state.steps.findIndex(({ spec }) => spec.id === step);
  if (index < 0) throw refuse(`it has no step ${JSON.stringify(step)}`);

  const { agent, name, workspace, host, goal, payload, budget, review } = state.start;
  const past: Fork["past"] = [];
  const steps: Step[] = [];
  for (const [place, each] of state.steps.entries()) {
    if (place < index && (goal || each.status === "completed")) past.push(pastOf(each));
    else if (!goal) steps.push(each.spec);
  }
  // A fork of a fork's plan still refers to what that one inherited.
  const own = new Set(state.steps);
  const inherited = [...state.stepsById.values()].filter((each) => !own.has(each) && each.spec.id !== triggerStepId);
  const secrets = state.hasReadSecrets ? state.secrets.map((secret) => ({ secret })) : undefined;
  const fork = { run, step, past: [...inherited.map(pastOf), ...past], secrets };

  const folder = otherWorkspace ?? workspace;
  const request = {
    agent,
    name,
    folder,
    workspace: folder,
    host,
    goal: goal?.text,
    model: goal?.model,
    payload,
    budget,
    review,
  };
  const { type, data } = startEvent(runtime, { ...request, steps });
  return (await runtime.createRun(newRunId(), { type, data: { ...data, fork } })).id;
}

function pastOf(step: StepState): Fork["past"][number] {
  const { spec, output, error } = step;
  return { spec, status: hasEnded(step) ? (step.status as Fork["past"][number]["status"]) : "skipped", output, error };
}
