import { copy, dd, mkdir, tar, transfer } from "../../shell/programs/copying.ts";
import { find, listPaths, xargs } from "../../shell/programs/finding.ts";
import { awk, sed } from "../../shell/programs/interpreters.ts";
import { print } from "../../shell/programs/printing.ts";
import { shell, ssh, viaShell, withVariables } from "../../shell/programs/shells.ts";
import type { Entry } from "../catalogue.ts";

export const files: Entry[] = [
  {
    names:
      "echo printf cat tee pwd dirname basename realpath readlink printenv mktemp seq whoami uname nproc id uuidgen",
    valued: "-p",
    handler: print,
    rules: [],
  },
  {
    names:
      "true false test [ sleep yes tr expr bc cal which whereis type hash tty tput clear locale getconf getent groups arch man df sync lsb_release",
    rules: [{ does: "local" }],
  },
  {
    names: "ls head tail grep egrep fgrep rg ag",
    valued: "-A -B -C -g --include --exclude --exclude-dir --lines",
    handler: listPaths,
    rules: [
      { when: "--pre", does: "code" },
      { does: "local", reads: "1.." },
    ],
  },
  {
    names: "sort shuf tree iconv",
    valued: "-o --output -k",
    handler: listPaths,
    rules: [{ does: "local", reads: "1..", writes: "-o --output" }],
  },
  { names: "uniq xxd", valued: "-l -s -f", rules: [{ does: "local", reads: "1", writes: "2" }] },
  {
    names: `wc cut paste join comm diff cmp column nl tac rev fold fmt od hexdump strings file stat du less more bat jq base64 md5sum sha1sum sha256sum
    sha512sum shasum cksum zcat zgrep zipinfo readelf objdump nm ldd cloc envsubst getfacl lsattr`,
    rules: [{ does: "local", reads: "1.." }],
  },
  {
    names: "yq",
    rules: [
      { when: "-i|--inplace", does: "local", edits: "2.." },
      { does: "local", reads: "2.." },
    ],
  },
  { names: "fd", rules: [{ when: "!-x|-X|--exec|--exec-batch", does: "local" }] },
  { names: "rm rmdir unlink", recursive: "-r -R --recursive", rules: [{ does: "local", deletes: "1.." }] },
  { names: "rimraf", rules: [{ does: "code", deletes: "1.." }] },
  { names: "shred", valued: "-n -s", rules: [{ does: "local", edits: "1.." }] },
  {
    names: "touch truncate fallocate mkfifo dos2unix",
    valued: "-d -t -r -s -l --size",
    rules: [{ does: "local", writes: "1.." }],
  },
  {
    names: "chmod chown chgrp chattr",
    recursive: "-R --recursive",
    rules: [
      { when: "-x|-w|-r|-i|--reference", does: "local", edits: "1.." },
      { does: "local", edits: "2.." },
    ],
  },
  {
    names: "gzip gunzip bzip2 bunzip2 xz unxz zstd",
    rules: [
      { when: "-c|-l|-t", does: "local", reads: "1.." },
      { does: "code", edits: "1.." },
    ],
  },
  {
    names: "zip",
    rules: [
      { when: "-m", does: "local", writes: "1", deletes: "2.." },
      { does: "code", writes: "1", reads: "2.." },
    ],
  },
  { names: "unzip patch split", valued: "-d", rules: [{ does: "code", edits: "-d" }] },
  { names: "cp mv ln install", valued: "-t --target-directory -m -o -g", handler: copy, rules: [] },
  { names: "mkdir", valued: "-m", handler: mkdir, rules: [] },
  { names: "rsync scp", valued: "-e --exclude --include --exclude-from", handler: transfer, rules: [] },
  { names: "tar", valued: "-f --file -C --directory --exclude", handler: tar, rules: [] },
  { names: "dd", handler: dd, rules: [] },
  { names: "find", handler: find, rules: [] },
  { names: "xargs", valued: "-I -n -P -L -d -a -s", optionsFirst: true, handler: xargs, rules: [] },
  { names: "sed", valued: "-e --expression -f", handler: sed, rules: [] },
  { names: "awk gawk mawk", valued: "-F -v -f -i", handler: awk, rules: [] },
  { names: "sh bash dash zsh ksh", valued: "-o -O", optionsFirst: true, handler: shell, rules: [] },
  {
    names: "env sudo doas cross-env",
    valued: "-u -g -C -D --user --chdir",
    optionsFirst: true,
    handler: withVariables,
    rules: [],
  },
  { names: "su watch", valued: "-c -n", handler: viaShell, rules: [] },
  {
    names: "ssh",
    valued: "-i -p -o -l -F -J -L -R -D",
    optionsFirst: true,
    handler: ssh,
    rules: [{ does: "send", resource: "/<1>" }],
  },
  {
    names: "command",
    optionsFirst: true,
    rules: [
      { when: "-v|-V", does: "local" },
      { does: "local", runs: 1 },
    ],
  },
  {
    names: "nohup nice ionice time setsid stdbuf busybox",
    valued: "-n -c -f",
    optionsFirst: true,
    rules: [{ does: "local", runs: 1 }],
  },
  { names: "timeout flock taskset", valued: "-s -k -w", optionsFirst: true, rules: [{ does: "local", runs: 2 }] },
];
