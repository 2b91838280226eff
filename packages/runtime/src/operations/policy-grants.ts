import { randomBytes } from "node:crypto";
import { grantStream, InputError, isHard, type StandingGrant, type Verb } from "@qualm/core";
import { toolNamed } from "../gate/call.ts";
import type { Runtime } from "../runtime.ts";

export interface GrantRequest extends Omit<StandingGrant, "id" | "verbs" | "expiresAt"> {
  verbs?: Verb[];
  forMs: number;
}

/** Deleting, and whatever can't be read, must be granted by name. */
const defaultVerbs: Verb[] = ["create", "modify", "send", "control"];
const longestMs = 30 * 86_400_000;
const mostLive = 1000;

export async function issueGrant(
  runtime: Runtime,
  { forMs, verbs = defaultVerbs, ...scope }: GrantRequest,
): Promise<StandingGrant> {
  const live = await listGrants(runtime);
  const { governance } = runtime.view;
  if (live.length >= mostLive) throw new InputError(`There are ${mostLive} live grants already. Revoke some.`);
  if (!(forMs > 0 && forMs <= longestMs))
    throw new InputError("A grant lasts for more than no time, and at most 30 days.");
  if (scope.agent !== undefined) governance.agent(scope.agent);
  if (scope.tool !== undefined) toolNamed(runtime, scope.tool);
  for (const id of scope.rules ?? []) {
    const rule = governance.policy().rules.find((each) => each.id === id);
    if (!rule) throw new InputError(`The policy has no rule ${JSON.stringify(id)}.`);
    if (isHard(rule)) throw new InputError(`The rule ${id} is hard, so no grant can answer it.`);
  }
  const grant = { id: `grant-${randomBytes(4).toString("hex")}`, ...scope, verbs, expiresAt: Date.now() + forMs };
  await runtime.publish(grantStream, { type: "grant.issued", data: grant });
  return runtime.log.redacted(grant);
}

export async function revokeGrant(runtime: Runtime, id: string, by: string): Promise<void> {
  if (!(await listGrants(runtime)).some((grant) => grant.id === id)) {
    throw new InputError(`There is no live grant ${JSON.stringify(id)}. \`qualm grant list\` lists them.`);
  }
  await runtime.publish(grantStream, { type: "grant.revoked", data: { id, by } });
}

export async function listGrants({ log, view }: Runtime): Promise<StandingGrant[]> {
  await view.catchUp();
  return log.redacted(view.governance.grants.live(Date.now()));
}
