import { hasFlag, parseArguments, valuesOfFlags, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { guessFromCode } from "./code-guesses.ts";
import type { Handlers } from "./handlers.ts";

/** Commands and flags by which sed writes a file or runs a command. A false alarm only means confinement. */
const sedActs = /(?:^|[;{\n\d$])\s*[wWe](?:\s|$)|[/|#,][gpIi\d]*[we](?:\s|;|$)/;

function sed(call: Call): void {
  // BSD's `-i ''` has its suffix as a word of its own.
  const words = call.args.filter(
    (word, index) => call.args[index - 1] !== "-i" || !/^(\.\w+)?$/.test(word) || call.kindOf(word) === "file",
  );
  const suffix = words
    .map((word) => /^(?:-[nErsuz]*i|--in-place=?)(.*)/.exec(word)?.[1])
    .find((each) => each !== undefined);
  const parsed = parseArguments(
    words.filter((word) => !/^(-[nErsuz]*i|--in-place)/.test(word)),
    wordSet("-e --expression -f --file -l"),
  );
  const hasScript = hasFlag(parsed, "-e --expression -f --file");
  const scripts = hasScript ? valuesOfFlags(parsed, "-e --expression") : parsed.operands.slice(0, 1);
  if (hasFlag(parsed, "-f --file") || scripts.some((script) => sedActs.test(script))) call.unreadable();
  for (const path of scripts.flatMap((script) => /[wW] (\/\S+)$/m.exec(script)?.[1] ?? [])) call.write(path);
  for (const path of parsed.operands.slice(hasScript ? 0 : 1)) {
    call.touch(suffix === undefined ? "read" : "modify", path);
    if (suffix) call.write(`${path}${suffix}`);
  }
}

function awk(call: Call): void {
  const parsed = parseArguments(call.args, wordSet("-F -v -f -i"), true);
  const [program = "", ...paths] = hasFlag(parsed, "-f") ? ["", ...parsed.operands] : parsed.operands;
  if (hasFlag(parsed, "-f") || /system\s*\(|\|\s*(getline|")|\bprintf?\b[^;}]*[>|]/.test(program)) {
    call.unreadable();
    guessFromCode(call, program);
  }
  for (const path of paths) if (!path.includes("=")) call.touch(hasFlag(parsed, "-i") ? "modify" : "read", path);
}

export const streamEditorHandlers: Handlers = { "sed gsed": sed, "awk gawk mawk nawk": awk };
