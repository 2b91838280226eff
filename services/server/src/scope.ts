import { type EventData, runStream } from "@qualm/core";
import { rootOf } from "@qualm/runtime";
import { refusal } from "./refusal.ts";
import type { Call } from "./route.ts";
import type { Caller } from "./tokens.ts";

// What keeps an agent's token to its own agent.

/** The agent that a request is about. */
export function agentFor({ agent: own }: Caller, named: string | undefined): string | undefined {
  if (own !== undefined && (named ?? own) !== own) throw refusal(403, `This token is for the agent ${own} alone.`);
  return own ?? named;
}

/** Refuses an agent's token any of the given choices that it has made. */
export function forbidToAgents({ role }: Caller, choices: Record<string, unknown>): void {
  const made = Object.keys(choices).filter((name) => choices[name] !== undefined && choices[name] !== false);
  if (role === "agent" && made.length > 0) throw refusal(403, `An agent's token can't set ${made.join(" or ")}.`);
}

/** How a run began. An agent has its own runs and those that it delegated, and can't tell whether others exist. */
export async function findRun(
  { runtime: { log }, caller: { agent } }: Pick<Call, "runtime" | "caller">,
  run: string,
): Promise<EventData<"run.started">> {
  const startOf = async (id: string): Promise<EventData<"run.started"> | undefined> => {
    const first = /^[\w.-]+$/.test(id) ? await log.first(runStream(id)) : undefined;
    return first?.type === "run.started" ? first.data : undefined;
  };
  const start = await startOf(run);
  if (start && (agent === undefined || start.agent === agent || (await startOf(rootOf(run)))?.agent === agent))
    return start;
  throw refusal(404, `There is no run ${JSON.stringify(run)}.`);
}
