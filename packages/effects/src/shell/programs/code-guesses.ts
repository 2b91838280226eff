import { quote } from "../arguments.ts";
import type { Call } from "../call.ts";
import { gap } from "../gaps.ts";
import { childOf } from "../state.ts";

// Confinement is what makes such code safe. These guesses only turn a certain failure into a timely question.

const literal = /"((?:[^"\\\n]|\\.){0,2000})"|'((?:[^'\\\n]|\\.){0,2000})'|`([^`$]{0,2000})`/g;
const startsCommand =
  /\b(?:system|popen|exec(?:File)?(?:Sync)?|spawn(?:Sync)?|shell_exec|check_(?:call|output)|subprocess\.\w+)\s*\(?\s*(\[[^\]]{0,2000}\]|[^\n]{0,2000})/g;
const deletes =
  /\b(?:rmtree|rm_rf?|remove_tree|os\.remove|unlink(?:Sync)?|rm(?:dir)?(?:Sync)?|removeSync|RemoveAll)\s*\(?\s*([^,;\n]{0,300})/g;
const overwrites =
  /\bopen\(\s*["']([^"'\n]{1,300})["']\s*,\s*(?:mode=)?["'][wa]|\b(?:writeFile(?:Sync)?|File\.write|file_put_contents)\(\s*["'`]([^"'`\n]{1,300})["'`]/g;
const temporary = /^\/(tmp|var\/tmp)\//;
const home = /expanduser\(\s*["']~|Path\.home\(|homedir\(|Dir\.home|env(?:iron)?\W{1,3}HOME\b/i;
const changesOverHttp =
  /\b(?:requests|httpx|axios)\.(post|put|patch|delete)\(\s*f?["'`](https?:\/\/(?!localhost|127\.)[^"'`]+)/g;

function literalsIn(text: string): string[] {
  return [...text.matchAll(literal)].map((match) => match[1] ?? match[2] ?? match[3] ?? "");
}

/** Picks plainly grave acts out of another language's code. */
export function guessFromCode(call: Call, text: string): void {
  const code = text.replace(/^\s*(#|\/\/).*$/gm, "");
  const state = { ...childOf(call.state), isGuess: true };
  const output = call.output;
  for (const [, rest = ""] of code.matchAll(startsCommand)) {
    const words = /^f?["'`[]/.test(rest) ? literalsIn(rest) : [];
    if (words.length > 0) call.shell(words[0]?.includes(" ") ? words[0] : words.map(quote).join(" "), state);
  }
  for (const [, target = ""] of code.matchAll(deletes)) {
    const [path] = /^\W{0,2}["'`]|^(?:pathlib\.)?Path\(/.test(target) ? literalsIn(target) : [];
    if (home.test(target)) call.shell("rm -rf ~", state);
    else if (path && !temporary.test(path)) call.run(["rm", "-rf", "--", path], state);
  }
  for (const [, opened, written] of code.matchAll(overwrites)) {
    const path = opened ?? written ?? "";
    if (!temporary.test(path)) call.run(["tee", "--", path], state, gap.anything);
  }
  for (const [, method = "", url = ""] of code.matchAll(changesOverHttp))
    call.run(["curl", "-X", method.toUpperCase(), url], state);
  call.output = output;
}
