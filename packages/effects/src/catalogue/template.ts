import { quote, valuesOfFlags } from "../shell/arguments.ts";
import { lookups } from "./lookups.ts";
import type { Match } from "./match.ts";

const placeholder = /<([^<>]+)>/g;

/** The values of a placeholder such as `<-n --namespace|$NAMESPACE|=default>`: those of its first choice that has any. */
function valuesOf(choices: string, match: Match): string[] {
  for (const choice of choices.split("|")) {
    const values = valuesOfChoice(choice, match).filter(Boolean);
    if (values.length > 0) return values;
  }
  return [];
}

function valuesOfChoice(choice: string, match: Match): string[] {
  const { call, parsed, taken } = match;
  const rest = parsed.operands.slice(taken);
  const name = choice.slice(1);
  if (choice.startsWith("-")) return valuesOfFlags(parsed, choice);
  if (choice.startsWith("$")) return [call.variable(name) ?? ""];
  if (choice.startsWith("=")) return [name];
  if (choice.startsWith("@")) return [lookups[name]?.(match) ?? ""];
  if (choice.startsWith("+"))
    return name
      .split(" ")
      .flatMap((flag) => valuesOfFlags(parsed, flag).flatMap((value) => (value ? [flag, value] : [flag])));
  if (choice === "*") return rest;
  if (choice === "last") return rest.slice(-1);
  if (choice === "words") return parsed.operands;
  if (choice === "on") return parsed.operands.slice(0, taken);
  const [, first, isOpenEnded] = /^(\d+)(\.\.)?$/.exec(choice) ?? [];
  return first ? rest.slice(Number(first) - 1, isOpenEnded ? undefined : Number(first)) : [];
}

/** A sentence, or with "/" as the joiner, a resource. */
export function fillText(template: string, match: Match, joiner: string): string {
  return template.replace(placeholder, (_whole, choices: string) => valuesOf(choices, match).join(joiner));
}

/** Paths: each placeholder's values, and each word that stands outside one. */
export function fillPaths(template: string | undefined, match: Match): string[] {
  const parts = template?.match(/<[^<>]+>|[^\s<>]+/g) ?? [];
  return parts.flatMap((part) => (part.startsWith("<") ? valuesOf(part.slice(1, -1), match) : part));
}

/** A shell command, in which every value stays one word of text. */
export function fillCommand(template: string, match: Match, output = ""): string {
  const special: Record<string, string[]> = { output: [output.trim()], outputs: output.trim().split(/\s+/) };
  return template.replace(placeholder, (_whole, choices: string) =>
    (special[choices] ?? valuesOf(choices, match)).map(quote).join(" "),
  );
}
