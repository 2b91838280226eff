import { flagValue, hasFlag, parseArguments, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import type { Handlers } from "./handlers.ts";
import { contentOf } from "./printing.ts";

function extractInto(call: Call, folder: string): void {
  call.touch(call.kindOf(folder) ? "modify" : "create", folder, {
    partial: true,
    note: `unpacks an archive into ${folder}`,
  });
}

function tar(call: Call): void {
  const [first = "", ...others] = call.args;
  // In the old style, `tar cfz out.tgz`, letters that take a value may stand anywhere in the first word.
  const words = first.startsWith("-")
    ? call.args
    : [...first]
        .flatMap((letter) => ("fCT".includes(letter) ? [`-${letter}`, others.shift() ?? ""] : `-${letter}`))
        .concat(others);
  const parsed = parseArguments(
    words,
    wordSet("-f --file -C --directory -T --files-from -X --exclude -I --use-compress-program"),
  );
  const archive = flagValue(parsed, "-f --file") ?? "-";
  const inFolder = call.in(flagValue(parsed, "-C --directory"));
  if (hasFlag(parsed, "--to-command --checkpoint-action -I --use-compress-program -P --absolute-names"))
    call.unreadable();
  if (hasFlag(parsed, "-c --create -r --append -u --update --delete")) {
    for (const path of parsed.operands) {
      inFolder.readWhole(path);
      if (hasFlag(parsed, "--remove-files")) inFolder.touch("delete", path, { recursive: true });
    }
    call.output = inFolder.output;
    if (archive !== "-") call.write(archive, call.output);
    return;
  }
  call.read(archive);
  if (hasFlag(parsed, "-x --extract --get") && !hasFlag(parsed, "-O --to-stdout"))
    extractInto(call, flagValue(parsed, "-C --directory") ?? ".");
}

function unzip(call: Call): void {
  const parsed = parseArguments(call.args, wordSet("-d -P"));
  call.read(parsed.operands[0] ?? "-");
  if (!hasFlag(parsed, "-l -t -p -v -Z")) extractInto(call, flagValue(parsed, "-d") ?? ".");
}

const suffixes: Record<string, string> = {
  gzip: ".gz",
  pigz: ".gz",
  bzip2: ".bz2",
  xz: ".xz",
  zstd: ".zst",
  lz4: ".lz4",
};

function compress(call: Call): void {
  const parsed = parseArguments(call.args, wordSet("-o -S -T"));
  const expands = call.program.includes("un") || hasFlag(parsed, "-d --decompress");
  for (const path of parsed.operands) {
    if (hasFlag(parsed, "-c --stdout -t --test -l --list")) contentOf(call, path);
    else if (call.kindOf(path) === "folder") call.touch("modify", path, { partial: true });
    else {
      call.write(
        flagValue(parsed, "-o") ??
          (expands ? path.replace(/\.\w+$/, "") : `${path}${flagValue(parsed, "-S") ?? suffixes[call.program]}`),
      );
      call.touch(hasFlag(parsed, "-k --keep") ? "read" : "delete", path);
    }
  }
}

export const archiveHandlers: Handlers = {
  "tar bsdtar": tar,
  unzip,
  "gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd lz4": compress,
};
