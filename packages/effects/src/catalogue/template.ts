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

/** The choices in a template's placeholders that mean nothing. */
export function strayChoicesIn(template: string): string[] {
  const isKnown = (choice: string): boolean =>
    choice.startsWith("@")
      ? Object.hasOwn(lookups, choice.slice(1))
      : /^(=.*|(-|\+-|\$).+|\*|last|words|on|[1-9]\d*(\.\.)?)$/s.test(choice);
  const choices = [...template.matchAll(placeholder)].flatMap(([, inner = ""]) => inner.split("|"));
  return choices.filter((choice) => !isKnown(choice));
}

/** A sentence, or with "/" as the joiner, a resource. */
export function fillText(template: string, match: Match, joiner: string): string {
  return template.replace(placeholder, (_whole, choices: string) => valuesOf(choices, match).join(joiner));
}

/** Paths, apart by spaces. A word gives one for each value of its placeholders, and none if one of them has none. */
export function fillPaths(template: string | undefined, match: Match): string[] {
  return (template?.match(/(?:<[^<>]+>|[^\s<>])+/g) ?? []).flatMap((word) =>
    word.split(placeholder).reduce(
      (starts, part, index) => {
        const values = index % 2 === 0 ? [part] : valuesOf(part, match);
        match.call.session.step((starts.length * values.length) >> 10);
        return starts.flatMap((start) => values.map((value) => start + value));
      },
      [""],
    ),
  );
}

/** A shell command, in which every value stays one word of text. */
export function fillCommand(template: string, match: Match, output = ""): string {
  const special: Record<string, string[]> = { output: [output.trim()], outputs: output.trim().split(/\s+/) };
  return template.replace(placeholder, (_whole, choices: string) =>
    (special[choices] ?? valuesOf(choices, match)).map(quote).join(" "),
  );
}
