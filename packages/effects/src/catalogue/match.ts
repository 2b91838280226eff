import type { Arguments } from "../shell/arguments.ts";
import { matcher } from "../shell/pattern.ts";

type Test = (parsed: Arguments) => boolean;
const compiled = new Map<string, Test>();
const mostCompiled = 5000;

function anyOf(token: string): (word: string) => boolean {
  const alternatives = token.split("|");
  const patterns = alternatives.filter((each) => each.includes("*")).map(matcher);
  return (word) => alternatives.includes(word) || patterns.some((test) => test(word));
}

/** Whether a flag is given and not switched off, as in `--dry-run=none`. */
export function isOn({ flags }: Arguments, flag: string): boolean {
  const value = flags.get(flag)?.at(-1);
  return value !== undefined && !/^(false|none|no|0)$|[\uF8F0\uF8F1]/i.test(value);
}

function compile(when: string): Test {
  const tokens = when.split(" ");
  const flags = tokens.filter((token) => /^!?-/.test(token));
  const words = tokens
    .filter((token) => !flags.includes(token))
    .map((token) => (token === "**" ? undefined : anyOf(token)));
  const matchFrom = (operands: string[], word: number, at: number): boolean => {
    if (word === words.length) return true;
    const test = words[word];
    if (test) return at < operands.length && test(operands[at] ?? "") && matchFrom(operands, word + 1, at + 1);
    return operands.some((_, next) => next >= at && matchFrom(operands, word + 1, next));
  };
  const holds = (parsed: Arguments, token: string): boolean =>
    token
      .replace("!", "")
      .split("|")
      .some((flag) => isOn(parsed, flag)) !== token.startsWith("!");
  return (parsed) => matchFrom(parsed.operands, 0, 0) && flags.every((token) => holds(parsed, token));
}

export function matches(when: string | undefined, parsed: Arguments): boolean {
  if (!when) return true;
  if (compiled.size >= mostCompiled) compiled.clear();
  const test = compiled.get(when) ?? compile(when);
  compiled.set(when, test);
  return test(parsed);
}
