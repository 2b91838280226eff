import { type Effect, hasTag, isChange, type Place, pathOf } from "@qualm/core";
import type { ShellAnalysis } from "./analysis.ts";
import { gap } from "./gaps.ts";
import { LimitPassed } from "./limits.ts";
import { Session } from "./session.ts";
import type { State } from "./state.ts";
import { Walker } from "./walker.ts";

/** What `bash -c command` would do. It reads local files, and executes and contacts nothing. */
export async function analyseShell(
  command: string,
  place: Place,
  { cwd = place.workspace, env }: { cwd?: string; env?: Record<string, string> } = {},
): Promise<ShellAnalysis> {
  const session = new Session(place, (each) => new Walker(each));
  const variables = new Map(Object.entries(env ?? {}).map(([name, value]) => [name, { value, exported: true }]));
  const state: State = { cwd, inherited: place.env, variables, functions: new Map(), parameters: ["bash"] };
  try {
    // Bash gets it as UTF-8. And a command that spelled a gap itself could pass for something narrower than it is.
    const text = Buffer.from(command).toString();
    session.interpreter.script(text.replace(/[\uF8F2-\uF8F4]/g, gap.anything), state);
  } catch (error) {
    if (!(error instanceof LimitPassed || error instanceof RangeError)) throw error;
    const note = error instanceof LimitPassed ? error.message : "nests too deeply to be read";
    session.effects.push({ verb: "unknown", resource: "shell:bash", recovery: "impossible", note });
  }
  await Promise.all(session.pending);

  // Confined code has a loopback of its own, so requests to a server that it starts reach nothing else.
  const hasOwnServer = session.jobs.length > 0 && session.effects.some((effect) => hasTag(effect, "unreadable"));
  const found = session.effects.filter((effect) => !hasOwnServer || !session.loopbackRequests.has(effect));
  const effects = distinct(found);
  const [only, ...others] = effects.filter((effect) => isChange(effect) && !pathOf(effect.resource));
  return {
    effects,
    pins: session.pins,
    needsNetwork: session.needsNetwork || (!hasOwnServer && session.loopbackRequests.size > 0),
    needsProcesses: session.needsProcesses,
    runsOwnCode: session.runsOwnCode,
    caches: [...session.caches],
    inverse: only && others.length === 0 ? session.inverses.get(only) : undefined,
  };
}

function distinct(effects: Effect[]): Effect[] {
  const byKey = new Map<string, Effect>();
  for (const effect of effects) {
    const key = `${effect.verb} ${effect.resource} ${effect.recovery} ${effect.tags} ${JSON.stringify(effect.harm)}`;
    if (!byKey.has(key)) byKey.set(key, effect);
  }
  return [...byKey.values()];
}
