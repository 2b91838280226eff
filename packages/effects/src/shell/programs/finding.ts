import { type Arguments, flagValue, hasFlag } from "../arguments.ts";
import type { Call } from "../call.ts";
import { derivedFrom, gap, hasGap, isOpen } from "../gaps.ts";

export function find(call: Call): boolean {
  const words = call.args.filter((word, index) => index > 0 || !/^-[HLP]$/.test(word));
  const end = words.findIndex((word) => /^[-(!]/.test(word));
  const given = words.slice(0, end < 0 ? undefined : end);
  const roots = given.length > 0 ? given : ["."];
  const followsLinks = call.args.includes("-L") || call.args.includes("-follow");
  const found = roots.map((root) =>
    followsLinks ? gap.anything : call.kindOf(root) === "file" ? root : `${root}/${gap.below}`,
  );
  for (const root of roots) call.read(root);
  for (const [index, word] of words.entries()) {
    if (word === "-delete") for (const path of found) call.touch("delete", path);
    if (/^-f(print[0f]?|ls)$/.test(word)) call.write(words[index + 1] ?? "");
    if (!/^-(exec|ok)(dir)?$/.test(word)) continue;
    const last = words.findIndex((each, at) => at > index && (each === ";" || each === "+"));
    const command = words.slice(index + 1, last < 0 ? undefined : last);
    for (const path of found) call.run(command.map((each) => each.replaceAll("{}", path)));
  }
  call.output = words.some((word) => /^-(exec|printf)/.test(word)) ? gap.anything : found.join("\n");
  return true;
}

export function xargs(call: Call, parsed: Arguments): boolean {
  const input = hasFlag(parsed, "-a --arg-file -d") ? gap.anything : (call.stdin ?? "");
  const command = parsed.operands.length > 0 ? parsed.operands : ["echo"];
  const placeholder = flagValue(parsed, "-I") ?? (hasFlag(parsed, "-i") ? "{}" : undefined);
  const items = input
    .replace(/["']/g, "")
    .split(placeholder ? /[\n\0]/ : /[\s\0]+/)
    .filter(Boolean);
  if (!placeholder) call.run([...command, ...items], call.state, "");
  else
    for (const item of items)
      call.run(
        command.map((word) => word.replaceAll(placeholder, () => item)),
        call.state,
        "",
      );
  return true;
}

/** Programs that print paths, or pick among the lines that they are given. Their entry's rules still apply. */
export function listPaths(call: Call, parsed: Arguments): boolean {
  const isList = call.program === "ls" ? !hasFlag(parsed, "-l") : /grep|rg/.test(call.program) && hasFlag(parsed, "-l");
  const paths = parsed.operands.slice(call.program === "ls" ? 0 : 1);
  const folderOrFile = (path: string): string =>
    call.kindOf(path) !== "folder" ? path : call.program === "ls" ? gap.below : `${path}/${gap.below}`;
  if (isList) call.output = (paths.length > 0 ? paths : ["."]).map(folderOrFile).join("\n");
  else if (call.stdin && hasGap(call.stdin) && !isOpen(call.stdin) && !hasFlag(parsed, "-o -c")) {
    call.output =
      parsed.operands.length <= (/grep|rg/.test(call.program) ? 1 : 0) ? call.stdin : derivedFrom(call.stdin);
  }
  return false;
}
