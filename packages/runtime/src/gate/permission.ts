import { type Action, allowsTool, redactionMark } from "@qualm/core";
import type { Governance } from "../fleet/governance.ts";
import type { Actor } from "./actor.ts";

/** A run may call what its agent and each of its principals may call. */
export function mayCall(governance: Governance, actor: Actor, tool: string): boolean {
  const isAllowed = (name: string): boolean => {
    const agent = governance.findAgent(name);
    return agent !== undefined && allowsTool(agent.tools, tool);
  };
  return isAllowed(actor.agent) && actor.principals.every(isAllowed);
}

export function whyForbidden(governance: Governance, actor: Actor, actions: readonly Action[]): string | undefined {
  const barred = actions.find(({ tool }) => !mayCall(governance, actor, tool));
  if (barred) {
    const onBehalf = actor.principals.length > 0 ? `, acting for ${actor.principals.join(" and ")},` : "";
    return `Agent ${actor.agent}${onBehalf} may not use the tool ${barred.tool}.`;
  }
  // A model sees files with their secrets redacted. Writing one back as it saw it would destroy them.
  if (actor.goal !== undefined && actions.some(({ args }) => JSON.stringify(args).includes(redactionMark))) {
    return `The call holds ${redactionMark}, which only stands for a secret. Edit round the secret instead of retyping it.`;
  }
  return undefined;
}
