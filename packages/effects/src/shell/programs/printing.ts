import { posix } from "node:path";
import { holdsSecrets } from "../../files/sensitive-paths.ts";
import { flagValue, hasFlag, parseArguments, valuesOfFlags, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { derivedFrom, gap, hasGap, isOpen } from "../gaps.ts";
import type { Handlers } from "./handlers.ts";

// What these print is followed, because it often becomes another command's path or script.

const longestFollowed = 64 * 1024;

/** Reads a file, and gives its text as far as that can be known. */
export function contentOf(call: Call, path: string): string {
  if (path === "-" || path === "/dev/stdin") return call.stdin ?? "";
  call.read(path);
  const resolved = call.state.host ? undefined : call.resolve(path);
  if (holdsSecrets(resolved ?? path)) return gap.secret;
  const { disk } = call.session;
  const text = resolved === undefined || disk.isEdited(resolved) ? undefined : disk.read(resolved, longestFollowed);
  return text === undefined || text.length > longestFollowed ? gap.anything : text;
}

function unescaped(text: string): string {
  if (/\\(?:[xuUc]|[1-7]|0[0-7])/.test(text)) return derivedFrom(text);
  const escapes: Record<string, string> = { n: "\n", t: "\t", r: "\r", "0": "\0", "\\": "\\" };
  return text.replace(/\\([ntr0\\])/g, (_whole, letter: string) => escapes[letter] ?? "");
}

function echo(call: Call): void {
  const start = call.args.findIndex((word) => !/^-[neE]+$/.test(word));
  const flags = call.args.slice(0, start < 0 ? undefined : start).join("");
  const text = start < 0 ? "" : call.args.slice(start).join(" ");
  call.output = (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n");
}

function printf(call: Call): void {
  const [format = "", ...values] = call.args[0] === "--" ? call.args.slice(1) : call.args;
  if (/%(?![s%]|[\d.-]*[dif])/.test(format.replaceAll("%%", ""))) return;
  let output = "";
  do {
    output += unescaped(format).replace(/%%|%s|%[\d.-]*[dif]/g, (mark) => {
      const value = mark === "%%" ? "%" : (values.shift() ?? "");
      return mark === "%s" || mark === "%%" ? value : gap.name;
    });
  } while (values.length > 0 && /%[^%]/.test(format.replaceAll("%%", "")));
  call.output = output;
}

function cat(call: Call): void {
  const { operands, flags } = parseArguments(call.args);
  const text = (operands.length > 0 ? operands : ["-"]).map((path) => contentOf(call, path)).join("");
  call.output = flags.size > 0 ? derivedFrom(text) : text;
}

function tee(call: Call): void {
  const parsed = parseArguments(call.args);
  for (const path of parsed.operands)
    call.write(path, hasFlag(parsed, "-a --append") ? derivedFrom(call.stdin) : call.stdin);
  call.output = call.stdin ?? "";
}

function mktemp(call: Call): void {
  const parsed = parseArguments(call.args, wordSet("-p --suffix"));
  const [template] = parsed.operands;
  const isInTemp = template === undefined || hasFlag(parsed, "-t -p --tmpdir");
  const folder = flagValue(parsed, "-p --tmpdir") || call.variable("TMPDIR") || "/tmp";
  // Any name that nothing has yet will do. It must differ between calls, and be the same in every analysis.
  const name = (template ?? "tmp.XXXXXXXXXX").replace(/X{3,}|$/, `qualm-new-${call.session.newNames++}`);
  const path = `${isInTemp ? `${folder}/` : ""}${name}${flagValue(parsed, "--suffix") ?? ""}`;
  call.touch("create", path);
  const resolved = call.resolve(path);
  if (resolved)
    call.session.disk.make(
      resolved,
      hasFlag(parsed, "-d --directory") ? { kind: "folder" } : { kind: "file", content: "" },
    );
  // The real name is another. In a temp folder that loses nothing, but elsewhere it can be caught only by watching.
  if (!isInTemp || hasFlag(parsed, "-p")) call.unreadable("makes a temporary file");
  call.output = `${path}\n`;
}

function ls(call: Call): void {
  const parsed = parseArguments(call.args, wordSet("-I --ignore -w"));
  for (const path of parsed.operands) call.read(path);
  const areAllFiles =
    parsed.operands.length > 0 &&
    parsed.operands.every((path) => hasFlag(parsed, "-d") || call.kindOf(path) !== "folder");
  const names = areAllFiles ? parsed.operands.join("\n") : gap.below;
  call.output = hasFlag(parsed, "-l -a -R") ? gap.anything : `${names}\n`;
}

function grep(call: Call): void {
  const valued = "-e --regexp -f --file -m --max-count -A -B -C --include --exclude --exclude-dir";
  const parsed = parseArguments(
    call.args,
    wordSet(call.program === "rg" ? `${valued} -g --glob -t --type -T -r --replace --pre` : valued),
  );
  if (hasFlag(parsed, "--pre")) call.unreadable();
  const hasPattern = hasFlag(parsed, "-e --regexp -f --file --files");
  const paths = parsed.operands.slice(hasPattern ? 0 : 1);
  const descends = call.program.endsWith("grep")
    ? hasFlag(parsed, "-r -R --recursive --dereference-recursive -d --directories")
    : call.stdin === undefined;
  for (const path of paths.length === 0 && descends ? ["."] : paths) call.readWhole(path);
  for (const path of valuesOfFlags(parsed, "-f --file")) call.read(path);
  if (hasFlag(parsed, "-l -L --files --files-with-matches")) {
    call.output = (paths.length > 0 ? paths : ["."])
      .map((path) => (call.kindOf(path) === "folder" ? `${path}/${gap.below}\n` : `${path}\n`))
      .join("");
  } else if (hasFlag(parsed, "-c --count")) call.output = gap.name;
  else if (paths.length === 0 && !hasFlag(parsed, "-o -n -r -R --replace")) call.output = call.stdin ?? gap.anything;
}

function printsPath(
  transform: (call: Call, path: string, suffix?: string) => string | undefined,
): (call: Call) => void {
  return (call) => {
    const [path = "", suffix] = parseArguments(call.args).operands;
    if (!isOpen(path)) call.output = `${transform(call, path, suffix) ?? gap.anything}\n`;
  };
}

export const printingHandlers: Handlers = {
  echo,
  printf,
  cat,
  tee,
  mktemp,
  ls,
  "grep egrep fgrep zgrep rg ag ack": grep,
  basename: printsPath((_call, path, suffix) => (hasGap(path) ? gap.name : posix.basename(path, suffix))),
  dirname: printsPath((_call, path) => (path.includes(gap.below) ? path : posix.dirname(path))),
  "realpath readlink": printsPath((call, path) => call.resolve(path)),
  pwd(call) {
    call.output = `${call.state.cwd}\n`;
  },
};
