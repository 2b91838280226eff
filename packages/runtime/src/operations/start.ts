import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import {
  type Budget,
  defaultGoalBudget,
  InputError,
  type Json,
  type Model,
  type NewEvent,
  nameSchema,
  type Step,
  tightest,
} from "@qualm/core";
import { modelFrom } from "@qualm/planner";
import { keepAtHand } from "../drive.ts";
import { newRunId } from "../ids.ts";
import type { Runtime } from "../runtime.ts";
import { markReferenced } from "../steps/results.ts";

export const defaultAgentName = "default";

export interface RunRequest {
  /** Starting a run with an id that exists throws `ConflictError`, which makes a start idempotent. */
  id?: string;
  agent?: string;
  name?: string;
  /** Where the request is made. It is the workspace, unless the request or the agent names one. */
  folder: string;
  workspace?: string;
  /** The workers that hold the workspace, if they are not this machine's. */
  host?: string;
  /** Either a plan's steps, or a goal for a model. */
  steps?: Step[];
  goal?: string;
  model?: Model;
  /** Data from outside, as the result of the step `trigger`. */
  payload?: Json;
  budget?: Budget;
  review?: boolean;
}

/** Logs a new run and returns its id. A host then has to be woken for it. */
export async function startRun(runtime: Runtime, request: RunRequest): Promise<string> {
  const id = request.id ?? newRunId();
  keepAtHand(runtime, await runtime.createRun(id, startEvent(runtime, request)));
  return id;
}

export function startEvent(runtime: Runtime, request: RunRequest): NewEvent<"run.started"> {
  const { settings } = runtime;
  const { agent = defaultAgentName, name, steps = [], goal, payload, review } = request;
  const profile = runtime.view.governance.agent(agent);
  const host = request.host ?? profile.host ?? settings.host;
  if (goal?.trim() === "") throw new InputError("The goal is empty.");
  const budget = tightest(profile.budget ?? {}, request.budget ?? {});
  return {
    type: "run.started",
    data: {
      agent,
      name,
      workspace: workspaceFor(runtime, request),
      host,
      steps: markReferenced(steps),
      goal:
        goal === undefined
          ? undefined
          : { text: goal, model: request.model ?? profile.model ?? modelFrom({}, settings.env) },
      payload,
      budget: goal === undefined ? budget : { ...defaultGoalBudget, ...budget },
      review,
    },
  };
}

export function workspaceFor(
  { settings, view }: Runtime,
  request: Pick<RunRequest, "agent" | "folder" | "workspace" | "host">,
): string {
  const { agent = defaultAgentName, folder, workspace } = request;
  if (!nameSchema.safeParse(agent).success) throw new InputError("An agent's name has 1 to 100 printable characters.");
  const { workspace: own, host = settings.host } = view.governance.agent(agent);
  const path = resolve(folder, workspace ?? own ?? ".");
  if ((request.host ?? host) !== settings.host) return path;
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`The workspace ${path} is not a folder.`);
  return realpathSync(path);
}
