import { type Effect, isChange } from "@qualm/core";
import { type Arguments, flagValue, hasFlag, parseArguments, quote, wordSet } from "../shell/arguments.ts";
import type { Call } from "../shell/call.ts";
import { hasGap } from "../shell/gaps.ts";
import { addRemote } from "../shell/remote.ts";
import { childOf, elsewhere } from "../shell/state.ts";
import type { Entry } from "./catalogue.ts";
import { lookups } from "./lookups.ts";
import { isOn, matches } from "./match.ts";
import type { CatalogueRule } from "./schema.ts";

const phrases = {
  read: "reads",
  create: "creates",
  modify: "changes",
  delete: "deletes",
  send: "sends to",
  control: "stops, starts or alters",
  unknown: "has unknown effects on",
};

/** Reports what a call does according to an entry. False if the entry doesn't cover the call. */
export function applyEntry(entry: Entry, call: Call): boolean {
  const parsed = parseArguments(call.args, wordSet(entry.valued ?? ""), entry.optionsFirst);
  if (call.args.length === 1 && /^--(help|version)$/.test(call.args[0] ?? "")) return true;
  if (entry.handler?.(call, parsed)) return true;
  const rule = entry.rules.find(({ when }) => matches(when, parsed));
  if (!rule) return /^(-[hvV]|-?version|-?help)$/.test(call.args[0] ?? "") && parsed.operands.length < 2;
  if (!rule.runs && entry.reaches && !entry.optionsFirst && call.args.at(-1) === "--help" && parsed.flags.has("--help"))
    return true;

  const isDry = !rule.runs && Boolean(entry.dryRun?.split(" ").some((flag) => isOn(parsed, flag)));
  const fill = (template: string, encode = (text: string): string => text): string =>
    template.replace(/<([\w-]+)>/g, (whole, name: string) =>
      name === "output" ? whole : encode(valueOf(name, entry, call, parsed)),
    );
  const resource = fill((entry.resource ?? "<program>://default") + (rule.resource ?? "")).replace(/(?<![:/])\/+$/, "");
  const { does } = rule;
  const isHere = does === "local" || does === "code" || does === "install";
  if (does === "install" || (!isHere && entry.reaches === "network")) call.needs("needsNetwork");
  if (!isHere && entry.reaches === "processes") call.needs("needsProcesses");
  if (does === "install") {
    for (const cache of entry.caches?.split(" ") ?? [])
      call.session.caches.add(`${call.session.place.env.HOME ?? call.session.accountHome}/${cache}`);
  }
  if (!isDry) touchFiles(rule, entry, call, parsed);
  if (does === "code" || does === "install") call.unreadable();
  if (!isHere) {
    const verb = isDry ? "read" : does;
    const effect: Effect = { verb, resource, recovery: verb === "read" || rule.free ? "none-needed" : "impossible" };
    if (!isDry) {
      const note = rule.note ? fill(rule.note) : `${phrases[verb]} ${resource} (${call.shown})`;
      const forced = isChange(effect) && isOn(parsed, "--force") ? (["forced"] as const) : [];
      Object.assign(effect, {
        note,
        harm: rule.harm,
        alternative: rule.alternative,
        tags: [...(rule.tags ?? []), ...forced],
      });
    }
    const added = addRemote(call, effect, verb === "send" ? [...call.args, call.stdin ?? "", call.output] : []);
    if (isChange(added)) call.session.pins[`target of ${call.program}`] = resource;
    if (rule.inverse && !call.state.host && call.state.variables.size === 0 && !hasGap(call.args.join())) {
      const { probe, expect, undo } = rule.inverse;
      const [before, after] = fill(undo, quote).split("<output>");
      const build = (output: string): string | undefined => {
        if (!new RegExp(expect).test(output.trim())) return undefined;
        return after === undefined ? before : before + output.trim().split(/\s+/).map(quote).join(" ") + after;
      };
      call.session.inverses.set(added, { probe: fill(probe, quote), build });
    }
  }
  const start = rule.runs && parsed.positions[rule.runs - 1];
  if (start !== undefined)
    call.run(call.args.slice(start), isHere ? childOf(call.state) : elsewhere(call.state, resource));
  return true;
}

function valueOf(name: string, entry: Entry, call: Call, parsed: Arguments): string {
  if (name === "program") return call.program;
  if (/^\d+$/.test(name)) return parsed.operands[Number(name) - 1]?.replace(/^\w+:\/\/([^/]*@)?/, "") ?? "";
  for (const source of entry.values?.[name]?.split(" ") ?? []) {
    let value: string | undefined = source;
    if (source.startsWith("-")) value = flagValue(parsed, source)?.replace(/^\w+:\/\/([^/]*@)?/, "");
    if (source.startsWith("$")) value = call.variable(source.slice(1))?.replace(/^\w+:\/\/([^/]*@)?/, "");
    if (source.startsWith("@")) value = lookups[source]?.(call, parsed);
    if (value) return value;
  }
  return "";
}

function touchFiles(rule: CatalogueRule, entry: Entry, call: Call, parsed: Arguments): void {
  const select = (selectors: string | undefined): string[] =>
    (selectors?.split(" ") ?? []).flatMap((selector) => {
      if (selector.startsWith("-")) return parsed.flags.get(selector) ?? [];
      const [, first, onward] = /^(\d+)(\.\.)?$/.exec(selector) ?? [];
      return first ? parsed.operands.slice(Number(first) - 1, onward ? undefined : Number(first)) : [selector];
    });
  const recursive = Boolean(entry.recursive && hasFlag(parsed, entry.recursive));
  for (const path of select(rule.reads)) call.read(path);
  for (const path of select(rule.writes)) if (path !== "-") call.write(path);
  for (const path of select(rule.edits)) call.touch("modify", path, { recursive });
  for (const path of select(rule.deletes)) call.touch("delete", path, { recursive });
}
