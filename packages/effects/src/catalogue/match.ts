import { type Arguments, hasFlag, parseArguments, wordSet } from "../shell/arguments.ts";
import type { Call } from "../shell/call.ts";
import type { Entry, Rule } from "./entry.ts";

export interface Match {
  call: Call;
  /** The rule over its entry's defaults. */
  rule: Rule;
  parsed: Arguments;
  /** How many operands the rule's `on` took. */
  taken: number;
  isDryRun: boolean;
}

interface Compiled {
  valued: ReadonlySet<string>;
  rules: { rule: Rule; on?: RegExp; matching?: RegExp }[];
}

const compiledEntries = new WeakMap<Entry, Compiled>();
/** Stands between operands, none of which can hold it. */
const separator = "\0";

export function matchEntry(call: Call, entry: Entry): Match | undefined {
  const { valued, rules } = compile(entry);
  const parsed = parseArguments(call.args, valued);
  const operands = parsed.operands
    .slice(0, 12)
    .map((operand) => operand.slice(0, 200) + separator)
    .join("");
  for (const { rule, on, matching } of rules) {
    const matched = on ? on.exec(operands)?.[0] : "";
    if (matched === undefined || (rule.with && !hasFlag(parsed, rule.with))) continue;
    if (matching && !matching.test(call.args.join(" "))) continue;
    const taken = matched.split(separator).length - 1;
    if (!passesOn(rule.does)) return { call, rule, parsed, taken, isDryRun: isDryRun(parsed, entry) };
    // The flags of a command that is passed on are not this program's.
    const end = parsed.positions[taken] ?? call.args.length;
    return {
      call,
      rule,
      parsed: { ...parsed, flags: parseArguments(call.args.slice(0, end), valued).flags },
      taken,
      isDryRun: false,
    };
  }
  return undefined;
}

/** A flag counts only as a word of its own, or in a cluster if it is one letter; and not if it is switched off. */
function isDryRun({ flags }: Arguments, { dryRun }: Entry): boolean {
  const isOn = (value: string | undefined): boolean => value !== undefined && !/^(false|none|no|0)$/i.test(value);
  return dryRun?.split(" ").some((flag) => isOn(flags.get(flag)?.at(-1))) ?? false;
}

function compile(entry: Entry): Compiled {
  let compiled = compiledEntries.get(entry);
  if (!compiled) {
    const { rules = [], program: _names, valued = "", dryRun: _flags, ...defaults } = entry;
    compiled = {
      valued: wordSet(valued),
      rules: [...rules, ...(defaults.does ? [{}] : [])].map((rule: Rule) => ({
        rule: { ...defaults, ...rule },
        on: rule.on === undefined ? undefined : patternOf(rule.on),
        matching: rule.matching === undefined ? undefined : new RegExp(rule.matching, "is"),
      })),
    };
    compiledEntries.set(entry, compiled);
  }
  return compiled;
}

function patternOf(on: string): RegExp {
  const words = on
    .trim()
    .split(/ +/)
    .map((word) => {
      if (word === "**") return `(?:[^${separator}]*${separator})*?`;
      const choices = word
        .replace(/\s/g, "")
        .replace(/[.+?^${}()[\]\\]/g, "\\$&")
        .replaceAll("*", `[^${separator}]*`);
      return `(?:${choices})${separator}`;
    });
  return new RegExp(`^${words.join("")}`, "i");
}

export function passesOn(does: Rule["does"]): does is "run" | "tool" | "shell" {
  return does === "run" || does === "tool" || does === "shell";
}
