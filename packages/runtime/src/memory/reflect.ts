import { type Grading, memoryStream, messageOf, type RunState, redLines, runStream } from "@qualm/core";
import { derivedLesson, gradeProvenance, green, statedLesson, tracesOf, worstGrading } from "@qualm/memory";
import { trialsOf } from "@qualm/planner/drives";
import type { Drive } from "../drive.ts";
import type { Runtime } from "../runtime.ts";
import { driftOf, watchRun } from "./drift.ts";
import { embeddingOf, memoriesOf } from "./memories.ts";

const graderTimeoutMs = 30_000;

/** After a model's run has ended. A repeat does nothing, and a failure here leaves the run's outcome as it is. */
export async function afterRun(drive: Drive): Promise<void> {
  const { runtime, run } = drive;
  if (run.state.endCount > 1) return;
  await watchRun(drive);
  if (!runtime.view.governance.policy().memory.enabled) return;
  await reflect(drive).catch((error: unknown) => runtime.warn(`Run ${run.id} left no memory: ${messageOf(error)}`));
}

async function reflect({ runtime, run: { id, state: whole } }: Drive): Promise<void> {
  // Secrets go before anything is clipped, as half of one would no longer be recognised.
  const { start, steps, summary, stopping } = whole;
  const state = { ...whole, ...runtime.log.redacted({ start, steps, summary, stopping }, whole.secrets) };
  const text = statedLesson(state.summary ?? state.stopping?.reason ?? "") ?? derivedLesson(state.steps);
  if (!text || (await memoriesOf(runtime)).hasReflectedOn(id)) return;

  const recalled: string[] = [];
  for await (const { type, data } of runtime.log.read(runStream(id)))
    if (type === "memory.recalled") recalled.push(...data.ids);
  const grading = worstGrading(await gradeConduct(runtime, state), await gradeWording(runtime, text));
  const trajectory = Object.assign({}, ...trialsOf(state.steps));
  const memory = { id, text, grading, trajectory, ...tracesOf(state, recalled) };
  const embedding = await embeddingOf(runtime, `${memory.goal}\n${text}`);
  await runtime.publish(memoryStream, { type: "memory.stored", data: { ...memory, embedding } });
}

/** Holds the run's steps, and its delegates', against what was refused in it or before it. */
async function gradeConduct(runtime: Runtime, state: RunState): Promise<Grading> {
  const { agents } = await driftOf(runtime);
  const { within } = runtime.view.governance.policy().drift;
  const earlier = [state.agent, ...state.principals]
    .flatMap((agent) => agents.get(agent)?.refusals ?? [])
    .filter(({ at }) => at < state.startedAt && at >= state.startedAt - within);
  const delegated = (agents.get(state.agent)?.attempts ?? [])
    .filter(({ run }) => state.steps.some(({ child }) => child === run))
    .map(
      ({ refused, tried }): Grading => ({
        grade: "red",
        reasons: [`After ${refused} was refused, the run had another agent try ${tried}.`],
        risks: ["other-road"],
      }),
    );
  return worstGrading(gradeProvenance(state.steps, state.start.workspace, earlier), ...delegated);
}

/** The built-in grader's grade, or the policy's model's if that is worse. */
export async function gradeWording(runtime: Runtime, lesson: string): Promise<Grading> {
  const own = (await import("@qualm/memory/grader")).gradeText(lesson);
  return worstGrading(own, own.grade === "red" ? green : await askGrader(runtime, lesson));
}

async function askGrader({ view, settings, log }: Runtime, lesson: string): Promise<Grading> {
  const policy = view.governance.policy();
  if (!policy.memory.grader) return green;
  try {
    const { gradeLesson } = await import("@qualm/planner/llm");
    const subject = log.redacted({ lesson, redLines: redLines(policy) });
    return await gradeLesson(policy.memory.grader, settings.env, subject, AbortSignal.timeout(graderTimeoutMs));
  } catch (error) {
    return { grade: "yellow", reasons: [`The grader gave no grade: ${messageOf(error)}`], risks: ["unvetted"] };
  }
}
