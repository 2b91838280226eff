import { type Effect, hasTag, isChange, type Place } from "@qualm/core";
import { resolvePath } from "../files/resolve-path.ts";
import type { ShellAnalysis } from "./analysis.ts";
import { LimitPassed } from "./limits.ts";
import { Session } from "./session.ts";
import { assign, type State } from "./state.ts";
import { Walker } from "./walker.ts";

/** What a command would do under `bash -c`. It reads local files, but executes nothing and contacts nothing. */
export async function analyseShell(
  command: string,
  place: Place,
  options: { cwd?: string; env?: Record<string, string> } = {},
): Promise<ShellAnalysis> {
  const session = new Session(place, (own) => new Walker(own));
  const cwd = options.cwd ? resolvePath(options.cwd, place.workspace, true) : place.workspace;
  let state: State = { cwd, inherited: place.env, variables: new Map(), functions: new Map(), parameters: ["bash"] };
  for (const [name, value] of Object.entries(options.env ?? {})) state = assign(state, name, { value, exported: true });
  try {
    if (state.variables.has("BASH_ENV")) session.interpreter.script('. "$BASH_ENV"', state);
    session.interpreter.script(command, state);
  } catch (error) {
    if (!(error instanceof LimitPassed || error instanceof RangeError)) throw error;
    const note = error instanceof LimitPassed ? error.message : "is too large or too deeply nested to be read";
    session.effects.push({ verb: "unknown", resource: "shell:bash", recovery: "impossible", note });
  }
  await Promise.all(session.pending);

  const servesItself = session.hasJobs && session.effects.some((effect) => hasTag(effect, "unreadable"));
  const found = session.effects.filter((effect) => !(servesItself && session.loopbackRequests.has(effect)));
  const effects = [...new Map(found.map((effect) => [identityOf(effect), effect])).values()];
  const [only, ...others] = found.filter((effect) => isChange(effect) && !effect.resource.startsWith("file:"));
  const inverse = only && others.length === 0 ? session.inverses.get(only) : undefined;
  return {
    effects,
    pins: session.pins,
    needsNetwork: session.needsNetwork || (session.loopbackRequests.size > 0 && !servesItself),
    needsProcesses: session.needsProcesses,
    caches: [...session.caches],
    ...(inverse && { inverse }),
  };
}

function identityOf({ verb, resource, recovery, tags, note }: Effect): string {
  return [verb, resource, recovery, tags, note].join("\n");
}
