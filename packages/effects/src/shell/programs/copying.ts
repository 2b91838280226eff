import { posix } from "node:path";
import { type Arguments, flagValue, hasFlag } from "../arguments.ts";
import type { Call } from "../call.ts";
import { gap } from "../gaps.ts";
import { addRemote } from "../remote.ts";

const remote = /^(?:rsync:\/\/)?(?:[^/@:]+@)?([^/:]+):(.*)$/;

/** `cp`, `mv`, `ln` and `install`. */
export function copy(call: Call, parsed: Arguments): boolean {
  const sources = [...parsed.operands];
  const folder = flagValue(parsed, "-t --target-directory");
  const target = folder ?? (sources.length > 1 ? sources.pop() : undefined) ?? ".";
  const isLink = call.program === "ln";
  const goesInside =
    folder || (call.kindOf(target) === "folder" && !hasFlag(parsed, isLink ? "-T -n" : "-T")) || target.endsWith("/");
  for (const source of sources) {
    const path = goesInside ? `${target}/${posix.basename(source)}` : target;
    const recursive = call.kindOf(source) === "folder" && !isLink;
    const follow = call.program === "cp";
    if (call.program === "mv") call.touch("delete", source, { recursive, note: `moves ${source} to ${target}` });
    else if (isLink && !hasFlag(parsed, "-s --symbolic")) call.touch("modify", source);
    else if (!isLink) call.read(source);
    call.touch(call.kindOf(path) || path.startsWith("/dev/") ? "modify" : "create", path, { recursive, follow });
    if (hasFlag(parsed, "-b --backup")) call.unreadable();
    const [from, to] = [call.resolve(source, follow && !recursive), call.resolve(path, false)];
    if (to && isLink) call.session.disk.make(to, { kind: "link", target: source });
    else if (to && call.output === gap.secret) call.session.disk.make(to, { kind: "file", content: gap.secret });
    else if (to && from) call.session.disk.make(to, { kind: "copy", of: from });
  }
  return true;
}

export function mkdir(call: Call, { operands }: Arguments): boolean {
  for (const path of operands) {
    // The outermost missing folder is what undo has to remove.
    for (let each = path; each !== posix.dirname(each) && !call.kindOf(each); each = posix.dirname(each)) {
      call.touch("create", each);
      const resolved = call.state.host ? undefined : call.resolve(each);
      if (!resolved) break;
      call.session.disk.make(resolved, { kind: "folder" });
    }
  }
  return true;
}

/** `rsync` and `scp`. */
export function transfer(call: Call, parsed: Arguments): boolean {
  const sources = parsed.operands.slice(0, -1);
  const target = parsed.operands.at(-1) ?? ".";
  if (parsed.operands.some((path) => remote.test(path))) call.needs("needsNetwork");
  if (hasFlag(parsed, "-n --dry-run --list-only")) return true;
  const verb = call.args.some((word) => word.startsWith("--del")) ? "delete" : "modify";
  for (const source of sources) {
    const moves = hasFlag(parsed, "--remove-source-files");
    if (remote.test(source) && moves) return false;
    if (!remote.test(source)) call.touch(moves ? "delete" : "read", source, { recursive: true });
  }
  const [, host, path = ""] = remote.exec(target) ?? [];
  const note = `${verb === "delete" ? "deletes and overwrites" : "overwrites"} files in ${target}`;
  if (host)
    addRemote(call, { verb, resource: `ssh://${host}${posix.resolve("/~", path)}`, recovery: "impossible", note }, [
      call.output,
    ]);
  else call.touch(verb, target, { partial: true, follow: true, note });
  return true;
}

export function tar(call: Call, parsed: Arguments): boolean {
  const [first = ""] = call.args;
  if (/^[a-zA-Z]+$/.test(first)) call.run([call.name, `-${first.replace(/f(.*)/, "$1f")}`, ...call.args.slice(1)]);
  else if (hasFlag(parsed, "--to-command --checkpoint-action -I") || (hasFlag(parsed, "-x") && hasFlag(parsed, "-P")))
    return false;
  else if (hasFlag(parsed, "-x --extract")) {
    const folder = flagValue(parsed, "-C --directory") ?? ".";
    call.touch("modify", folder, { partial: true });
  } else if (!hasFlag(parsed, "-t --list")) {
    for (const path of parsed.operands)
      call.touch(hasFlag(parsed, "--remove-files") ? "delete" : "read", path, { recursive: true });
    const archive = flagValue(parsed, "-f --file") ?? "-";
    if (archive !== "-") call.write(archive, call.output);
  }
  return true;
}

export function dd(call: Call): boolean {
  for (const word of call.args) {
    if (word.startsWith("if=")) call.read(word.slice(3));
    if (word.startsWith("of=")) call.write(word.slice(3));
  }
  return true;
}
