import { posix } from "node:path";
import { flagValue, hasFlag, parseArguments, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { gap, hasGap } from "../gaps.ts";
import type { Handlers } from "./handlers.ts";

function remove(call: Call): void {
  const parsed = parseArguments(call.args);
  const isRecursive = hasFlag(parsed, "-r -R --recursive") || ["rimraf", "trash", "trash-put"].includes(call.program);
  for (const path of parsed.operands)
    call.touch("delete", path, { recursive: isRecursive && call.kindOf(path) !== "file" });
}

function makeFolders(call: Call): void {
  for (const path of parseArguments(call.args, wordSet("-m --mode")).operands) {
    if (call.kindOf(path) === "folder") continue;
    call.touch("create", path);
    for (
      let folder = call.resolve(path);
      folder && !call.state.host && !call.kindOf(folder);
      folder = posix.dirname(folder)
    ) {
      call.session.disk.make(folder, { kind: "folder" });
    }
  }
}

/** Each source of a `cp`, `mv` or `ln`, with the path that it ends up at. */
function pairsOf(call: Call): [source: string, target: string][] {
  const parsed = parseArguments(
    call.args,
    wordSet("-t --target-directory -S --suffix -m --mode -o --owner -g --group"),
  );
  const folder = flagValue(parsed, "-t --target-directory");
  const sources = folder !== undefined || parsed.operands.length < 2 ? parsed.operands : parsed.operands.slice(0, -1);
  const last = folder ?? (parsed.operands.length < 2 ? "." : (parsed.operands.at(-1) ?? ""));
  const replacesLast =
    hasFlag(parsed, "-T --no-target-directory") || (call.program === "ln" && hasFlag(parsed, "-n -h"));
  const isInto = !replacesLast && (sources.length > 1 || folder !== undefined || call.kindOf(last) === "folder");
  const nameOf = (source: string): string => (hasGap(source) ? gap.name : posix.basename(source));
  return sources.map((source) => [source, isInto ? `${last.replace(/\/$/, "")}/${nameOf(source)}` : last]);
}

/** Puts a file or folder at a path, so that later commands of the line find it there. */
export function place(call: Call, source: string, target: string, follow = true): void {
  const isFolder = call.kindOf(source) === "folder";
  const exists = call.kindOf(target) !== undefined || hasGap(target) || target.startsWith("/dev/");
  call.touch(exists ? "modify" : "create", target, {
    recursive: isFolder && !exists,
    partial: isFolder && exists,
    follow,
  });
  const [from, to] = [call.resolve(source, follow), call.resolve(target, follow)];
  if (from && to && !call.state.host) call.session.disk.make(to, { kind: "copy", of: from });
}

function copy(call: Call): void {
  if (call.program === "install" && call.args.includes("-d")) return makeFolders(call);
  for (const [source, target] of pairsOf(call)) {
    call.readWhole(source);
    place(call, source, target);
  }
}

function move(call: Call): void {
  for (const [source, target] of pairsOf(call)) {
    const recursive = call.kindOf(source) === "folder";
    place(call, source, target, false);
    call.touch("delete", source, {
      recursive,
      note: hasGap(source + target) ? undefined : `moves ${source} to ${target}`,
    });
  }
}

function link(call: Call): void {
  const isSymbolic = hasFlag(parseArguments(call.args), "-s --symbolic");
  for (const [source, target] of pairsOf(call)) {
    call.touch(call.kindOf(target) ? "modify" : "create", target, { follow: false });
    // Whatever is written through a hard link changes the file that it was made from.
    const pointsAt = isSymbolic ? source : call.resolve(source);
    if (!isSymbolic) call.touch("modify", source);
    const path = call.resolve(target, false);
    if (pointsAt === undefined || hasGap(pointsAt)) call.unreadable();
    else if (path && !call.state.host) call.session.disk.make(path, { kind: "link", target: pointsAt });
  }
}

function changeAttributes(call: Call): void {
  // A mode such as `-x` looks like a flag.
  const words = call.args.filter((word) => !/^(-[RfvchHLP]+|--.*)$/.test(word));
  const recursive = call.args.some((word) => /^(-[fvchHLP]*R[fvchHLP]*|--recursive)$/.test(word));
  for (const path of words.slice(call.args.some((word) => word.startsWith("--reference")) ? 0 : 1)) {
    const resolved = call.state.host ? undefined : call.resolve(path);
    const content = resolved && !call.session.disk.isEdited(resolved) ? call.session.disk.read(resolved) : undefined;
    call.touch("modify", path, {
      recursive: recursive && call.kindOf(path) !== "file",
      note: hasGap(path) ? undefined : `changes who may use ${path}`,
    });
    // Its text is what it was, and `chmod +x` is how most scripts are about to be run.
    if (resolved && content !== undefined) call.session.disk.make(resolved, { kind: "file", content });
  }
}

function dd(call: Call): void {
  for (const word of call.args) {
    if (word.startsWith("if=")) call.read(word.slice(3));
    if (word.startsWith("of=")) call.write(word.slice(3));
  }
}

export const fileHandlers: Handlers = {
  "rm rmdir unlink rimraf trash trash-put": remove,
  mkdir: makeFolders,
  "cp install": copy,
  mv: move,
  ln: link,
  "chmod chown chgrp chattr": changeAttributes,
  dd,
};
