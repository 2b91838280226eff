import { type Effect, isChange, type Place, secretsIn, type Tag } from "@qualm/core";
import { isProduction } from "../production.ts";
import type { Call } from "./call.ts";
import { gap } from "./gaps.ts";

const loopback = /(?<![\w.-])(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])(?![\w.-])/gi;

export function isLoopback(host: string): boolean {
  return host.replace(loopback, "") === "";
}

function addressOf(resource: string): string {
  return resource
    .replace(/^[\w+.-]+:\/\/([^/@]*@)?/, "")
    .replace(loopback, "localhost")
    .replace(/:5432(?=\/|$)/, "")
    .toLowerCase();
}

function reachesGuarded(resource: string, { guarded }: Place): boolean {
  return guarded.some((own) => !own.startsWith("/") && `${addressOf(resource)}/`.startsWith(`${addressOf(own)}/`));
}

function carriesSecret(call: Call, sent: readonly string[]): boolean {
  const text = sent.join("\n");
  if (text === "") return false;
  const assigned = [...call.state.variables].map(([name, { value }]) => [name, value]);
  const known = secretsIn({ ...call.state.inherited, ...Object.fromEntries(assigned) });
  return text.includes(gap.secret) || known.some((secret) => text.includes(secret));
}

/** Reports an effect on something other than a local file. `sent` is the data that goes with it. */
export function addRemote(call: Call, effect: Effect, sent: readonly string[] = []): Effect {
  const tags = new Set<Tag>(effect.tags);
  const result = { ...effect };
  if (reachesGuarded(effect.resource, call.session.place)) tags.add("governance");
  if (carriesSecret(call, sent) || effect.resource.includes(gap.secret)) {
    tags.add("secret");
    result.verb = isChange(effect) ? effect.verb : "send";
    result.recovery = "impossible";
    result.harm = { ...effect.harm, exposure: 0.95 };
    result.note = `sends credentials to ${effect.resource}`;
  }
  if (isChange(result) && isProduction(effect.resource)) {
    tags.add("production");
    // What costs nothing on a developer's machine is a deployment there.
    result.recovery = "impossible";
  }
  if (tags.size > 0) result.tags = [...tags];
  call.add(result);
  return result;
}
