import { type Effect, pathOf, type Verb } from "@qualm/core";
import { hasFlag } from "../shell/arguments.ts";
import type { Call } from "../shell/call.ts";
import { gap, hasGap, isOpen } from "../shell/gaps.ts";
import { runInstallScripts, runTool } from "../shell/programs/package-scripts.ts";
import { contentOf } from "../shell/programs/printing.ts";
import { addRemote } from "../shell/remote.ts";
import { childOf, elsewhere } from "../shell/state.ts";
import type { Entry } from "./entry.ts";
import { type Match, matchEntry, passesOn } from "./match.ts";
import { fillCommand, fillPaths, fillText } from "./template.ts";

/** Reports what the first entry that matches says of the call. False if none matches. */
export function applyEntries(call: Call, entries: readonly Entry[]): boolean {
  for (const entry of entries) {
    const match = matchEntry(call, entry);
    if (!match) continue;
    apply(match);
    return true;
  }
  return false;
}

function apply(match: Match): void {
  const { call, rule, isDryRun } = match;
  const { does = "unknown" } = rule;
  if (passesOn(does)) {
    passOn(match);
    return;
  }
  const read = touchFiles(match);
  if (rule.prints === "input") call.output = read.length === 0 ? (call.stdin ?? "") : call.output;
  else if (rule.prints) call.output = gap[rule.prints];

  if (does === "inspect") call.needs("needsProcesses");
  else if (does === "build" || does === "install") build(match);
  else if (does === "read" || (isDryRun && does !== "local")) remote(match, "read", "none-needed");
  else if (does === "harmless") remote(match, "modify", "none-needed");
  else if (does !== "local") remote(match, does, "impossible");
}

/** Returns the files that it reads. */
function touchFiles(match: Match): string[] {
  const { call, rule, isDryRun } = match;
  const read = fillPaths(rule.reads, match);
  for (const path of read) {
    if (hasFlag(match.parsed, "-r -R --recursive --recurse-paths")) call.readWhole(path);
    else call.read(path);
    // A manifest decides what a change elsewhere does, so an approval covers it.
    if (rule.does !== "local" && rule.does !== "read") call.source(path);
  }
  if (isDryRun) return read;
  const note = rule.does === "local" && rule.note ? fillText(rule.note, match, " ") : undefined;
  for (const path of fillPaths(rule.writes, match)) if (path !== "-") call.write(path);
  for (const path of fillPaths(rule.edits, match)) {
    const kind = call.kindOf(path);
    call.touch(kind || hasGap(path) ? "modify" : "create", path, { partial: kind === "folder", note });
  }
  for (const path of fillPaths(rule.prunes, match)) call.touch("delete", path, { partial: true, note });
  for (const path of fillPaths(rule.deletes, match))
    call.touch("delete", path, { recursive: call.kindOf(path) === "folder" });
  return read;
}

function build({ call, rule }: Match): void {
  call.unreadable(rule.does === "install" ? `installs dependencies (${call.shown})` : undefined);
  if (call.state.host) return;
  if (rule.does === "install") call.needs("needsNetwork");
  if (rule.caches?.includes(".npm") && rule.does === "install" && !call.args.includes("--ignore-scripts"))
    runInstallScripts(call);
  const home = call.session.place.env.HOME ?? call.session.accountHome;
  const caches = rule.does === "install" ? (rule.caches ?? ".cache") : "";
  for (const cache of caches.match(/\S+/g) ?? []) call.session.caches.add(`${home}/${cache}`);
}

function resourceOf(template: string, match: Match): string {
  const filled = fillText(template, match, "/").replace(/(?<=\/\/)[^/@\s]*:[^/\s]*@/g, "");
  const resource = filled
    .replace(/(?<=[^:/])\/{2,}/g, "/")
    .replace(/(?<=[^/])\/$/, "")
    .replace(/\s+/g, "%20")
    .slice(0, 300);
  // What is local to another machine belongs to that machine.
  return match.call.state.host
    ? resource.replace(/(?<=:\/\/)local\b/, match.call.state.host.replace(/^\w+:\/\//, ""))
    : resource;
}

function remote(match: Match, verb: Verb, recovery: Effect["recovery"]): void {
  const { call, rule } = match;
  const resource = resourceOf(rule.resource ?? "<@program>://local/<words>", match);
  // A migration of a SQLite file in the workspace is just code that changes files.
  if (pathOf(resource)) {
    call.unreadable();
    return;
  }
  call.needs("needsNetwork");
  const uploaded = fillPaths(rule.uploads, match).map((path) => contentOf(call, path));
  if (verb === "read") {
    addRemote(call, { verb, resource, recovery, ...(rule.prints === "secret" && { tags: ["secret"] }) });
    return;
  }
  const { harm, tags, alternative } = rule;
  const note = rule.note ? fillText(rule.note, match, " ").trim() : `${phrases[verb]} ${resource} (${call.shown})`;
  const effect = addRemote(call, { verb, resource, recovery, harm, tags, note, alternative }, [
    ...uploaded,
    ...(verb === "send" ? [...call.args, call.stdin ?? ""] : []),
  ]);
  // A target that isn't known yet is not the one that anyone approved, or wrote an undo for.
  if (call.args.some(isOpen) && isOpen(resource) && recovery === "impossible")
    call.unknown(`picks its target only when it runs (${call.shown})`);
  addInverse(match, effect);
}

const phrases: Record<Verb, string> = {
  read: "reads",
  create: "creates",
  modify: "changes",
  delete: "deletes",
  send: "sends to",
  control: "interrupts",
  unknown: "does something that Qualm can't foresee to",
};

function addInverse(match: Match, effect: Effect): void {
  const { call, rule } = match;
  const { inverse } = rule;
  // The inverse runs by itself, without whatever the rest of the command line set up.
  const standsAlone =
    !call.state.host && call.state.variables.size === 0 && !call.session.chosenContext && call.stdin === undefined;
  if (!inverse || !standsAlone || call.args.some(hasGap)) return;
  const build = (output: string): string | undefined =>
    output.trim() ? fillCommand(inverse.undo, match, output) : undefined;
  call.session.inverses.set(effect, { probe: fillCommand(inverse.probe, match), build });
}

function passOn(match: Match): void {
  const { call, rule, parsed, taken } = match;
  const words = call.args.slice(parsed.positions[taken] ?? call.args.length);
  const host = rule.host && resourceOf(rule.host, match);
  if (host) {
    call.needs("needsNetwork");
    addRemote(call, { verb: "read", resource: host, recovery: "none-needed" }, [call.stdin ?? ""]);
  }
  touchFiles(match);
  const state = host ? elsewhere(call.state, host) : childOf(call.state);
  if (words.length === 0 && host) call.run(["sh"], state);
  else if (rule.does === "tool") runTool(call, words);
  else if (rule.does === "run") call.run(words, state);
  else if (words.some(isOpen)) call.unknown(`runs a command that is known only when it runs (${call.shown})`);
  else call.shell(words.join(" "), state);
}
