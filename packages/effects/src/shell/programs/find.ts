import { flagValue, hasFlag, parseArguments, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { gap, hasGap } from "../gaps.ts";
import { childOf } from "../state.ts";
import type { Handlers } from "./handlers.ts";

const mostItems = 200;

function find(call: Call): void {
  const words = call.args.filter((word, index) => index > 2 || !/^-[HLPEXdsx]$/.test(word));
  const end = words.findIndex((word) => /^[-(!]/.test(word));
  const named = words.slice(0, end < 0 ? undefined : end);
  const starts = named.length > 0 ? named : ["."];
  const expression = end < 0 ? [] : words.slice(end);
  const found = starts.map((start) =>
    call.kindOf(start) === "file" ? start : `${start.replace(/\/$/, "")}/${gap.below}`,
  );
  // Through links, what it finds may lie anywhere.
  const paths = call.args.includes("-L") || expression.includes("-follow") ? [gap.anything] : found;
  for (const start of starts) call.read(start);

  for (let index = 0; index < expression.length; index++) {
    const word = expression[index] ?? "";
    if (word === "-delete") for (const path of paths) call.touch("delete", path);
    else if (/^-f(print0?|printf|ls)$/.test(word)) call.write(expression[++index] ?? "");
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      const length = expression.slice(index).findIndex((each) => each === ";" || each === "+");
      const command = expression.slice(index + 1, length < 0 ? undefined : index + length);
      for (const path of paths)
        call.run(
          command.map((each) => each.replaceAll("{}", path)),
          childOf(call.state),
        );
      index += command.length + 1;
    } else if (/^-i?(name|path|regex|wholename)$/.test(word)) index++;
  }
  call.output = expression.some((word) => /^-(printf|ls|exec)/.test(word)) ? gap.anything : `${paths.join("\n")}\n`;
}

function xargs(call: Call): void {
  const valued = wordSet("-I -J -n -P -d -a -E -L -s -j --max-args --max-procs --delimiter --arg-file --jobs");
  const parsed = parseArguments(call.args, valued, true);
  const [command = ["echo"], listed] = splitAt(parsed.operands, ":::");
  const input =
    hasFlag(parsed, "-a --arg-file") || /["'\\]/.test(call.stdin ?? "") || hasFlag(parsed, "-d --delimiter")
      ? gap.anything
      : (call.stdin ?? "");
  const mark =
    flagValue(parsed, "-I -J --replace") ||
    (hasFlag(parsed, "-i --replace") || command.join().includes("{}") ? "{}" : undefined);
  const all = listed ?? input.split(mark || hasFlag(parsed, "-0 --null") ? /[\n\0]/ : /[\s\0]+/).filter(Boolean);
  const items = all.length > mostItems ? [gap.anything] : all;
  const run = (words: string[]): void => {
    if (call.program === "parallel" && /\s/.test(words[0] ?? "") && !words.some(hasGap)) call.shell(words.join(" "));
    else call.run(words, childOf(call.state), "");
  };
  if (!mark) run([...(command.length > 0 ? command : ["echo"]), ...items]);
  else for (const item of items) run(command.map((word) => word.replaceAll(mark, item)));
}

function splitAt(words: string[], mark: string): [string[], string[] | undefined] {
  const index = words.indexOf(mark);
  return index < 0 ? [words, undefined] : [words.slice(0, index), words.slice(index + 1)];
}

function fd(call: Call): void {
  const start = call.args.findIndex((word) => /^(-x|-X|--exec|--exec-batch)$/.test(word));
  const own = parseArguments(
    call.args.slice(0, start < 0 ? undefined : start),
    wordSet("-e -t -E -d --extension --type --exclude --max-depth --changed-before --changed-within"),
  );
  const paths = (own.operands.length > 1 ? own.operands.slice(1) : ["."]).map((folder) => `${folder}/${gap.below}`);
  if (start >= 0)
    for (const path of paths) call.run([...call.args.slice(start + 1).filter((word) => !word.includes("{")), path]);
  call.output = `${paths.join("\n")}\n`;
}

export const findHandlers: Handlers = { find, "xargs parallel": xargs, "fd fdfind": fd };
