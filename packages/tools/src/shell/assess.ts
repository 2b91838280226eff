import { resolve } from "node:path";
import { type AssessContext, type Assessment, type Effect, hasTag, isChange, type Place, pathOf } from "@qualm/core";
import { analyseShell, fileEffect, type ShellAnalysis, withOwnFilesInSight } from "@qualm/effects";
import { statOf } from "../capture/entry.ts";
import { confinementAvailable } from "../confinement/available.ts";
import { priceFiles } from "../pricing/price.ts";
import { cwdOf, type ShellArgs } from "./arguments.ts";

const openNetwork: Effect = {
  verb: "send",
  resource: "network://any",
  recovery: "impossible",
  harm: { exposure: 0.5, messages: 0.5 },
  note: "lets code that Qualm can't read use the network",
};

export function isConfined({ policy }: Place): boolean {
  return policy.files.confinement && confinementAvailable();
}

export function isUnreadable(effect: Effect): boolean {
  return hasTag(effect, "unreadable");
}

/** A change to something other than a local file, or one that nothing is known of. */
export function reachesBeyondFiles(effect: Effect): boolean {
  if (!isChange(effect) || effect.recovery === "none-needed" || isUnreadable(effect)) return false;
  return effect.resource !== openNetwork.resource && (effect.verb === "unknown" || !pathOf(effect.resource));
}

/** A command has one network for all its parts, so unreadable code shares what a readable neighbour needs. */
function networkEffects(args: ShellArgs, { effects, needsNetwork, caches, runsOwnCode }: ShellAnalysis): Effect[] {
  if (!effects.some(isUnreadable)) return [];
  if (args.network) return [openNetwork];
  // A package manager, known by its cache, runs packages' own scripts with the network open in any case.
  if (!needsNetwork || (caches.length > 0 && !runsOwnCode)) return [];
  return [{ ...openNetwork, alternative: "Run the part that needs the network as a step of its own." }];
}

/** Nothing says what the code will do to these paths, so they are weighed as if all in them were lost. */
function declaredEffects({ writes = [] }: ShellArgs, context: AssessContext): Effect[] {
  const worst = writes.map((path) => {
    const partial = statOf(resolve(context.workspace, path))?.isDirectory();
    return fileEffect("delete", path, context, { follow: true, partial, note: `may change anything in ${path}` });
  });
  return priceFiles(worst, context).map((effect) => ({ ...effect, verb: "modify" }));
}

export async function assessShell(args: ShellArgs, context: AssessContext): Promise<Assessment> {
  const analysis = await analyseShell(args.command, context, { cwd: cwdOf(args, context), env: args.env });
  const confine = (effect: Effect): Effect => {
    if (!isUnreadable(effect)) {
      const inSight = withOwnFilesInSight(effect, context);
      return inSight === effect || isConfined(context) ? effect : inSight;
    }
    if (isConfined(context)) return { ...effect, recovery: "snapshot", harm: { data: 0.5 } };
    const cause = context.policy.files.confinement ? "this machine has no confinement" : "confinement is switched off";
    return { ...effect, note: `${effect.note} (${cause})` };
  };
  const effects = [
    ...priceFiles(analysis.effects, context).map(confine),
    ...declaredEffects(args, context),
    ...networkEffects(args, analysis),
  ];
  return { effects, pins: analysis.pins, idempotent: !effects.some(isChange), notes: analysis };
}
