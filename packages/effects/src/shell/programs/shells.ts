import { type Arguments, hasFlag } from "../arguments.ts";
import type { Call } from "../call.ts";
import { gap, isOpen } from "../gaps.ts";
import { assign, childOf, elsewhere, type State } from "../state.ts";
import { scanCode } from "./interpreters.ts";

const fetchFirst = "Save it to a file in one step, so that it can be read, and run it in the next.";

/** The text of a shell script, or undefined once the reason that it can't be read is reported. */
export function scriptText(call: Call, path: string): string | undefined {
  const text = call.source(path);
  if (text === undefined || isOpen(text.trim().slice(0, 1))) {
    call.unknown(`runs the script ${path}, which can't be read beforehand`, fetchFirst);
    return undefined;
  }
  if (call.session.disk.isEdited(call.resolve(path) ?? path)) call.unreadable();
  return text;
}

export function shell(call: Call, parsed: Arguments): boolean {
  const { operands } = parsed;
  if (hasFlag(parsed, "-n")) return true;
  const path = hasFlag(parsed, "-s") ? "-" : (operands[0] ?? "-");
  const text = hasFlag(parsed, "-c") ? operands[0] : scriptText(call, path);
  if (text !== undefined)
    call.shell(
      text,
      childOf(call.state, hasFlag(parsed, "-c") ? operands.slice(1) : path === "-" ? ["sh", ...operands] : operands),
    );
  return true;
}

/** Runs a file by its path. False if it is not a shell script, so that its effects are still to be priced. */
export function runExecutable(call: Call, path: string): boolean {
  const text = call.source(path);
  if (text === undefined || text.includes("\0")) return false;
  if (text.startsWith("#!") && !/^#!.*\b(ba|da|z|k)?sh\b/.test(text)) {
    scanCode(call, text);
    return false;
  }
  const script = scriptText(call, path);
  if (script !== undefined) call.shell(script, childOf(call.state, [path, ...call.args]));
  return true;
}

/** `env` and `sudo`, which set variables for the command that follows. */
export function withVariables(call: Call, parsed: Arguments): boolean {
  const isSudo = /^(sudo|doas)$/.test(call.program);
  let state: State = childOf(
    call.in(parsed.flags.get(isSudo ? "-D" : "-C")?.[0] ?? parsed.flags.get("--chdir")?.[0]).state,
  );
  if (isSudo ? !hasFlag(parsed, "-E") : hasFlag(parsed, "-i"))
    state = { ...state, inherited: isSudo ? { HOME: "/root" } : {}, variables: new Map() };
  if (!isSudo) for (const name of parsed.flags.get("-u") ?? []) state = assign(state, name, { value: undefined });
  const words = [...(isSudo ? [] : (parsed.flags.get("-S")?.[0]?.split(" ") ?? [])), ...parsed.operands];
  for (let found = /^(\w+)=(.*)$/s.exec(words[0] ?? ""); found; found = /^(\w+)=(.*)$/s.exec(words[0] ?? "")) {
    state = assign(state, found[1] ?? "", { value: found[2], exported: true });
    words.shift();
  }
  if (words.length > 0) call.run(words, state);
  else if (isSudo && hasFlag(parsed, "-i -s")) call.run(["sh"], state);
  else call.output = gap.secret;
  return true;
}

/** `su -c`, `watch` and others that hand a text to a shell. */
export function viaShell(call: Call, { flags, operands }: Arguments): boolean {
  const text = call.program === "watch" ? operands.join(" ") : flags.get("-c")?.[0];
  if (text !== undefined) call.shell(text);
  return text !== undefined;
}

export function ssh(call: Call, parsed: Arguments): boolean {
  const [target = "", ...words] = parsed.operands;
  if (hasFlag(parsed, "-L -R -D") || call.args.some((word) => /(proxy|local)command/i.test(word))) return false;
  const resource = `ssh://${target.replace(/.*@/, "")}`;
  call.needs("needsNetwork");
  call.add({ verb: "read", resource, recovery: "none-needed" });
  if ((words.join() + call.stdin).includes(gap.secret)) return false;
  if (words.length > 0 || call.stdin) call.shell(words.join(" ") || "sh", elsewhere(call.state, resource));
  return true;
}

export function kill(call: Call): boolean {
  const targets = call.args.filter((word, index) => index > 0 || !word.startsWith("-"));
  return /^-[0l]$/.test(call.args[0] ?? "") || targets.every((word) => word.startsWith("%") || word.trim() === gap.job);
}
