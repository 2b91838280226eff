import { posix } from "node:path";
import { isWithin } from "@qualm/core";
import { hasFlag, parseArguments, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { isOpen } from "../gaps.ts";
import { childOf } from "../state.ts";
import type { Handlers } from "./handlers.ts";

const shellNames = "sh bash dash zsh ksh ash";
const unseen = "Save it to a file in one step and run that in the next, so that it can be read.";

/** A script's text, or undefined once it has been reported as one that can't be read. */
export function scriptText(call: Call, path: string): string | undefined {
  const resolved = call.state.host ? undefined : call.resolve(path);
  const text = call.source(path);
  call.read(path);
  const isEdited = resolved !== undefined && call.session.disk.isEdited(resolved);
  if (text !== undefined && !isOpen(text) && !isEdited) return text;
  const isFetched = call.session.needsNetwork || (text !== undefined && isOpen(text));
  if (isFetched || resolved === undefined)
    call.unknown(`runs a script whose text is known only when it runs (${call.shown})`, unseen);
  else call.unreadable();
  return isEdited && !isFetched ? text : undefined;
}

function shell(call: Call): void {
  const parsed = parseArguments(
    call.args.filter((word) => !/^\+\w$/.test(word)),
    wordSet("-o -O --rcfile"),
    true,
  );
  const [first, ...others] = parsed.operands;
  if (hasFlag(parsed, "-n")) return call.read(first ?? "-");
  if (hasFlag(parsed, "-c")) {
    if (isOpen(first ?? "")) call.unknown(`runs a command that is known only when it runs (${call.shown})`, unseen);
    else call.shell(first ?? "", childOf(call.state, others.length > 0 ? others : [call.program]));
    return;
  }
  const readsInput = first === undefined || first === "-" || hasFlag(parsed, "-s");
  if (readsInput && (call.stdin === undefined ? call.state.host : isOpen(call.stdin))) {
    return call.unknown(`runs whatever is sent to it as a script (${call.shown})`, unseen);
  }
  const text = readsInput ? call.stdin : scriptText(call, first);
  if (text !== undefined)
    call.shell(text, childOf(call.state, readsInput ? [call.program, ...parsed.operands] : parsed.operands));
}

/** Runs a file by its path: a script through the interpreter that it names, and anything else confined. */
export function runFile(call: Call, path: string): void {
  const resolved = call.state.host ? undefined : call.resolve(path);
  const text = resolved === undefined ? undefined : call.session.disk.read(resolved);
  const [, line = ""] = /^#!(.*)/.exec(text ?? "") ?? [];
  const interpreter = line
    .trim()
    .split(/\s+/)
    .find((word) => !/(^|\/)env$|^-/.test(word));
  if (interpreter) call.run([posix.basename(interpreter), path, ...call.args]);
  else if (text !== undefined && !text.includes("\0")) call.run(["sh", path, ...call.args]);
  else if (resolved !== undefined && (isWithin(resolved, call.session.place.workspace) || text === undefined)) {
    call.source(path);
    call.unreadable();
    call.session.runsOwnCode ||= !call.state.isInProject;
  } else call.unknown(`runs ${call.shown}, which is not in Qualm's catalogue`);
}

export const shellHandlers: Handlers = { [shellNames]: shell };
