import { entriesFor } from "../../catalogue/catalogue.ts";
import { type Arguments, flagValue, quote } from "../arguments.ts";
import type { Call } from "../call.ts";
import { isOpen } from "../gaps.ts";
import { childOf } from "../state.ts";

const literal = /(["'`])((?:\\.|(?!\1)[^\\\n]){0,500})\1/g;
const shellsOut =
  /\b(?:system|popen|exec(?:File)?(?:Sync)?|spawn(?:Sync)?|shell_exec|subprocess\.\w+)\s?\(?\s?(\[[^\]]{0,500}\]|(["'`])(?:(?!\2).){0,500}\2(?:,\s?\[[^\]]{0,500}\])?)/g;
const deletes =
  /\b(?:rmtree|remove(?:dirs)?|(?:rm|rmdir|unlink)(?:Sync)?|rm_rf?|remove_tree|File\.delete)\s?[( ]([^\n;,)]{1,200})/g;
const writes = /\b(?:(?:write|append)File(?:Sync)?\(([^\n;,]{1,200})|open\(([^\n;,]{1,200}),\s?["'][wa])/g;
const requests = /\b(?:requests|httpx|axios)\.(delete|post|put|patch)\(\s?f?["'`](https:[^"'`]{1,500})/g;

function literalsIn(code: string): string[] {
  return [...code.matchAll(literal)].map((found) => found[2] ?? "");
}

/** Looks for what code plainly does outside the workspace. Confinement, not this, is what holds it in. */
export function scanCode(call: Call, code: string): void {
  const guess = (text: string): void => call.in(".").shell(text, { ...childOf(call.state), isGuess: true });
  const pathIn = (text: string): string =>
    /expanduser|home(dir)?\b/i.test(text)
      ? `~/${quote(
          literalsIn(text)
            .filter((word) => !/^(HOME|os)$/.test(word))
            .join("/")
            .replace(/^~/, "") || ".",
        )}`
      : quote(/^\s?(\w*Path\()?["'`]/.test(text) ? (literalsIn(text)[0] ?? ".") : ".");
  for (const [, text = ""] of code.matchAll(shellsOut)) guess(literalsIn(text).join(" "));
  for (const [, text = ""] of code.matchAll(deletes)) guess(`rm -r ${pathIn(text)}`);
  for (const [, first, second] of code.matchAll(writes)) guess(`touch ${pathIn(first ?? second ?? "")}`);
  for (const [, method, url = ""] of code.matchAll(requests)) guess(`curl -X ${method} ${quote(url)}`);
}

export function interpret(call: Call, parsed: Arguments): boolean {
  const module = call.program.startsWith("python") ? call.args.indexOf("-m") : -1;
  const [path = "-"] = parsed.operands;
  const start = module >= 0 && module < (parsed.positions[0] ?? Number.POSITIVE_INFINITY) ? module + 1 : undefined;
  const isTool = start !== undefined && entriesFor(call.args[start] ?? "", call.session.place.policy).length > 0;
  if (isTool) call.run(call.args.slice(start));
  else if (/(^|\/)(manage\.py|artisan)$/.test(path)) call.run([path.replace(/.*\//, ""), ...parsed.operands.slice(1)]);
  else {
    const code = start ? "" : (flagValue(parsed, "-c -e -E --eval") ?? call.source(path) ?? "");
    if (isOpen(code.trim().slice(0, 1))) call.unknown(`runs code that is known only when it runs (${call.shown})`);
    else call.unreadable();
    if (call.program === "perl" && call.args.some((word) => /^-[a-z0]*i/.test(word))) {
      for (const file of parsed.operands) call.touch("modify", file);
    }
    scanCode(call, code);
  }
  return true;
}

export function awk(call: Call, parsed: Arguments): boolean {
  const [code = "", ...paths] = parsed.operands;
  for (const path of paths) parsed.flags.has("-i") ? call.write(path) : call.read(path);
  if (parsed.flags.has("-f") || /system|getline|print[^;}]{0,200}[>|]/.test(code)) call.unreadable();
  scanCode(call, code);
  return true;
}

export function sed(call: Call, parsed: Arguments): boolean {
  const given = flagValue(parsed, "-e --expression -f");
  const operands = parsed.operands.filter(Boolean);
  const script = given === undefined ? (operands.shift() ?? "") : call.args.join("\n");
  const inPlace = call.args.map((word) => /^(?:-[nrEsz]*i|--in-place=?)(.*)/.exec(word)).find(Boolean);
  for (const path of operands) {
    if (inPlace) call.touch("modify", path);
    else call.read(path);
    if (inPlace?.[1]) call.write(path + inPlace[1]);
  }
  if (parsed.flags.has("-f") || /(^|[;\n/\d$]g?)[we](\s|$)/.test(script)) call.unreadable();
  return true;
}
