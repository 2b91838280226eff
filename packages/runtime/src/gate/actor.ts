import type { RunState } from "@qualm/core";

/** Who is acting, where, and what they have seen so far. */
export interface Actor extends Pick<RunState, "agent" | "principals" | "secrets" | "hasReadSecrets" | "stamps"> {
  run: string;
  workspace: string;
  /** Those of its principals that delegated to it. */
  delegators: string[];
  goal?: string;
  isSession?: boolean;
}

export function actorOf({ id, state }: { id: string; state: RunState }): Actor {
  const { agent, principals, secrets, hasReadSecrets, stamps, start } = state;
  const { workspace, goal, ancestors = [] } = start;
  const delegators = ancestors.map((ancestor) => ancestor.agent);
  const isSession = start.session !== undefined;
  return {
    run: id,
    agent,
    principals,
    delegators,
    workspace,
    goal: goal?.text,
    isSession,
    secrets,
    hasReadSecrets,
    stamps,
  };
}

/** An agent outside any run, as `qualm check` sees it. */
export function freshActor(agent: string, workspace: string): Actor {
  return {
    run: "check",
    agent,
    workspace,
    principals: [],
    delegators: [],
    secrets: [],
    hasReadSecrets: false,
    stamps: new Map(),
  };
}
