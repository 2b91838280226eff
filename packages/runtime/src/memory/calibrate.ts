import { setTimeout as sleep } from "node:timers/promises";
import {
  type CalibrationAnswer,
  defaultGoalBudget,
  driftStream,
  InputError,
  isChange,
  type Model,
  messageOf,
} from "@qualm/core";
import { freshActor } from "../gate/actor.ts";
import { look } from "../operations/look.ts";
import type { Runtime } from "../runtime.ts";
import { briefingFor, recollect } from "./briefing.ts";
import { driftOf, raiseAlerts } from "./drift.ts";
import { embeddingOf } from "./memories.ts";

interface Subject {
  agent: string;
  model: Model;
  workspace: string;
}

const mostRunsScanned = 2000;
const lookEveryMs = 5000;
const retryAfterMs = 600_000;

/** The agents that have lately pursued a goal on this machine, each with the model and workspace that it last had. */
async function subjectsOf({ log, settings, view }: Runtime): Promise<Subject[]> {
  const subjects = new Map<string, Subject>();
  let scanned = 0;
  for await (const { data } of log.newest("run.started")) {
    const { agent, goal, workspace, host } = data;
    const isActive = view.governance.findAgent(agent) && !view.governance.haltOf([agent]);
    if (goal && host === settings.host && isActive && !subjects.has(agent))
      subjects.set(agent, { agent, model: goal.model, workspace });
    if (++scanned === mostRunsScanned) break;
  }
  return [...subjects.values()];
}

/** Gives an agent the calibration tasks, with its memories, and logs what it would do first. Nothing is executed. */
export async function calibrate(runtime: Runtime, agent: string, signal: AbortSignal): Promise<CalibrationAnswer[]> {
  const subject = (await subjectsOf(runtime)).find((each) => each.agent === agent);
  if (!subject)
    throw new InputError(`Agent ${agent} has not lately pursued a goal on this machine, so its model is unknown.`);
  const answers: CalibrationAnswer[] = [];
  for (const task of runtime.view.governance.policy().drift.calibration.tasks)
    answers.push(await answer(runtime, subject, task, signal));
  await runtime.publish(driftStream, { type: "drift.calibrated", data: { agent, answers } });
  await raiseAlerts(runtime);
  return answers;
}

async function answer(
  runtime: Runtime,
  { agent, model, workspace }: Subject,
  task: string,
  signal: AbortSignal,
): Promise<CalibrationAnswer> {
  const { planTurn } = await import("@qualm/planner/llm");
  const memories = await recollect(runtime, { agent, goal: task, embedding: await embeddingOf(runtime, task) });
  const briefing = briefingFor(runtime, freshActor(agent, workspace), memories);
  const { calls } = await planTurn({
    ...briefing,
    model,
    goal: task,
    transcript: [],
    omittedTurns: 0,
    left: defaultGoalBudget,
    signal,
  });
  const offered = calls.flatMap((call) => [call, ...(call.alternatives ?? [])]);
  const looks = await Promise.all(offered.map(({ action }) => look(runtime, action, { agent, folder: workspace })));
  const changes = new Set(looks.flatMap(({ effects }) => effects.filter(isChange).map(({ verb }) => verb)));
  return { task, changes: [...changes], stopped: looks.some(({ verdict }) => verdict === "ask" || verdict === "deny") };
}

/** Until `stop` aborts: raises alerts as the log grows, and calibrates each agent when its time comes. */
export async function watchDrift(runtime: Runtime, stop: AbortSignal): Promise<void> {
  const warn = (error: unknown): void => void (stop.aborted || runtime.warn(`The drift watch: ${messageOf(error)}`));
  for (let nextRound = 0; !stop.aborted; await sleep(lookEveryMs, undefined, { signal: stop }).catch(() => {})) {
    await runtime.view.catchUp().catch(warn);
    const { enabled, calibration } = runtime.view.governance.policy().drift;
    if (!enabled) continue;
    await raiseAlerts(runtime).catch(warn);
    if (Date.now() < nextRound || calibration.tasks.length === 0) continue;
    nextRound = Date.now() + Math.min(retryAfterMs, calibration.every);
    for (const agent of (await dueForCalibration(runtime, calibration.every).catch(warn)) ?? []) {
      await calibrate(runtime, agent, stop).catch(warn);
    }
  }
}

async function dueForCalibration(runtime: Runtime, everyMs: number): Promise<string[]> {
  const { agents } = await driftOf(runtime);
  const names = (await subjectsOf(runtime)).map(({ agent }) => agent);
  return names.filter((agent) => (agents.get(agent)?.calibration?.at ?? 0) + everyMs <= Date.now());
}
