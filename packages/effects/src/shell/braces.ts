import { parse, type Word } from "unbash";
import { gap } from "./gaps.ts";
import { limits } from "./limits.ts";

function range(body: string): string[] | undefined {
  const [, from = "", to = "", step = "1"] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i.exec(body) ?? [];
  if (!from) return undefined;
  const isNumeric = /\d/.test(from);
  const [start, end] = isNumeric ? [Number(from), Number(to)] : [from.charCodeAt(0), to.charCodeAt(0)];
  const stride = (Number(step) || 1) * (end < start ? -1 : 1);
  const length = Math.floor((end - start) / stride) + 1;
  if (!(length <= limits.globMatches)) return [gap.name];
  const width = /^0\d/.test(from) ? from.length : 0;
  return Array.from({ length }, (_, index) => start + index * stride).map((value) =>
    isNumeric ? `${value}`.padStart(width, "0") : String.fromCharCode(value),
  );
}

function alternatives(body: string): string[] {
  const found = [""];
  let depth = 0;
  for (const [token] of body.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs)) {
    if (token === "{") depth++;
    if (token === "}") depth--;
    if (token === "," && depth === 0) found.push("");
    else found[found.length - 1] += token;
  }
  return found.length > 1 ? found : (range(body) ?? [`\\{${body}\\}`]);
}

/** The words that the first braces in a word stand for, or undefined if it has none. */
export function expandBraces(word: Word): Word[] | undefined {
  const parts = word.parts ?? [];
  const index = parts.findIndex((part) => part.type === "BraceExpansion");
  if (index < 0) return undefined;
  const texts = parts.map((part) => part.text);
  const [before, after] = [texts.slice(0, index).join(""), texts.slice(index + 1).join("")];
  const words = alternatives(texts[index]?.slice(1, -1) ?? "").map((text) => before + text + after);
  const command = parse(`: ${words.map((text) => text.replace(/^#/, "\\#")).join(" ")}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((each) => each.type === "Word") : [];
}
