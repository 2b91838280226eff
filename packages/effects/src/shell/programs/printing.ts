import { posix } from "node:path";
import type { Arguments } from "../arguments.ts";
import type { Call } from "../call.ts";
import { derivedFrom, gap, hasGap, isOpen } from "../gaps.ts";

/** What reading a file gives: its text, or a gap. */
export function contentOf(call: Call, path: string): string {
  const reader = call.in(".");
  reader.output = "";
  reader.read(path);
  return reader.output === gap.secret ? gap.secret : (reader.source(path) ?? gap.anything);
}

function unescaped(text: string): string {
  const plain = text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");
  return /\\[0-7xuUc]/.test(plain) ? derivedFrom(plain) : plain;
}

function printf([format = "", ...values]: readonly string[]): string {
  let output = "";
  let used = 0;
  do
    output += unescaped(format).replace(/%%|%[-\d.]*[a-z]/g, (found) =>
      found === "%%" ? "%" : (values[used++] ?? ""),
    );
  while (used > 0 && used < values.length);
  return output;
}

function outputOf(call: Call, { operands, flags }: Arguments): string {
  const [first = ""] = operands;
  switch (call.program) {
    case "echo": {
      const text = call.args
        .slice(
          Math.max(
            0,
            call.args.findIndex((word) => !/^-[neE]+$/.test(word)),
          ),
        )
        .join(" ");
      return `${flags.has("-e") ? unescaped(text) : text}\n`;
    }
    case "printf":
      if (call.args[0] === "-v") call.unknown("sets a variable with printf, which Qualm doesn't follow");
      return printf(call.args);
    case "cat":
      return operands.length === 0 ? (call.stdin ?? "") : operands.map((path) => contentOf(call, path)).join("");
    case "tee":
      for (const path of operands)
        call.write(path, (flags.has("-a") ? contentOf(call, path) : "") + (call.stdin ?? ""));
      return call.stdin ?? "";
    case "pwd":
      return call.state.cwd;
    case "dirname":
      return hasGap(first) ? first : posix.dirname(first);
    case "basename":
      return hasGap(first) ? gap.name : posix.basename(first, operands[1]);
    case "realpath":
    case "readlink":
      return call.resolve(first) ?? gap.anything;
    case "printenv":
      return operands.length === 1 ? (call.variable(first) ?? "") : gap.secret;
    case "mktemp": {
      const temp = flags.get("-p")?.[0] ?? (first && !flags.has("-t") ? "" : call.variable("TMPDIR") || "/tmp");
      const path = posix.join(temp, first || "tmp.XXXXXXXXXX");
      call.touch("create", path);
      call.unreadable("makes a temporary file, whose name is known only when it runs");
      call.session.disk.make(
        call.resolve(path) ?? path,
        flags.has("-d") ? { kind: "folder" } : { kind: "file", content: "" },
      );
      return path;
    }
    default:
      return call.args.some((word) => word.includes("/") || isOpen(word)) ? gap.anything : gap.name;
  }
}

/** Programs whose output matters to the commands that use it. */
export function print(call: Call, parsed: Arguments): boolean {
  call.output = outputOf(call, parsed);
  return true;
}
