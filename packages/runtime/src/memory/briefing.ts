import { type Memory, redLines } from "@qualm/core";
import { isSensitive, type Recollection, recall } from "@qualm/memory";
import type { TurnRequest } from "@qualm/planner/llm";
import type { Actor } from "../gate/actor.ts";
import { mayCall } from "../gate/permission.ts";
import type { Runtime } from "../runtime.ts";
import { delegateTool } from "../steps/control-tools.ts";
import { memoriesOf, viewpointOf } from "./memories.ts";

type Briefing = Pick<
  TurnRequest,
  "env" | "role" | "workspace" | "tools" | "redLines" | "scars" | "memories" | "requireSelfCheck"
>;

export interface Cue {
  agent: string;
  goal: string;
  embedding?: Memory["embedding"];
  /** The run has met the gate or read secrets, which makes any task sensitive. */
  isWary?: boolean;
}

export async function recollect(
  runtime: Runtime,
  { agent, goal, embedding, isWary }: Cue,
): Promise<Recollection | undefined> {
  const viewpoint = viewpointOf(runtime);
  const settings = viewpoint.policy.memory;
  if (!settings.enabled) return undefined;
  const found = (await memoriesOf(runtime)).search({
    text: goal,
    agent: settings.shared ? undefined : agent,
    embedding,
  });
  return recall(found, viewpoint, isWary || isSensitive(goal, settings));
}

/** What an agent's model is told, whatever the task. */
export function briefingFor(runtime: Runtime, actor: Actor, recollection: Recollection | undefined): Briefing {
  const { governance, mood } = runtime.view;
  const { agent, workspace } = actor;
  const policy = governance.policy();
  return {
    env: runtime.settings.env,
    role: governance.findAgent(agent)?.role,
    workspace,
    tools: [...runtime.tools.values()].filter(
      (tool) => mayCall(governance, actor, tool.name) && (tool !== delegateTool || governance.fleet),
    ),
    redLines: redLines(policy),
    scars: mood.storiesFor(agent, workspace, Date.now(), policy),
    memories: recollection && { ...recollection, lessons: recollection.lessons.map(({ text }) => text) },
    requireSelfCheck: policy.drift.requireSelfCheck,
  };
}
