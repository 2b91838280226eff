import { posix } from "node:path";
import { hasFlag, parseArguments, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { addRemote } from "../remote.ts";
import { place } from "./files.ts";
import type { Handlers } from "./handlers.ts";
import { contentOf } from "./printing.ts";

const valued = {
  rsync:
    "-e --rsh --exclude --include --exclude-from --files-from --filter -f --port --bwlimit --chmod --chown --link-dest",
  scp: "-i -P -o -F -J -l -c",
  cloud: `--profile --region --exclude --include --acl --endpoint-url --storage-class --content-type --cache-control --sse
    --transfers --config -n --namespace --context -c --container -x`,
};

/** The resource of `s3://bucket/key` or `user@host:path`. Undefined for a local path. */
function remoteOf(call: Call, path: string): string | undefined {
  if (/^[a-z\d]+:\/\//i.test(path)) return path.replace(/(?<=\/\/)[^/@]*@|\?.*|\/+$/g, "");
  const [, host, rest = ""] = /^(?:[^/@:]+@)?([^/:]+):(.*)$/.exec(path) ?? [];
  const scheme = ["rsync", "scp"].includes(call.program) ? "ssh" : call.program;
  return host && `${scheme}://${host}${posix.resolve("/~", rest.replace(/^~\/?/, ""))}`;
}

/** Copies between this machine and others, with the words that follow the program's subcommand. */
function transfer(call: Call): void {
  const flags = call.program === "rsync" || call.program === "scp" ? valued[call.program] : valued.cloud;
  const parsed = parseArguments(call.args, wordSet(flags));
  const isPlain = call.program === "rsync" || call.program === "scp";
  const start = isPlain
    ? 0
    : parsed.operands.findIndex((word) => /^(cp|mv|sync|rsync|copy|copyto|move|moveto)$/.test(word)) + 1;
  if (!isPlain && start === 0) return call.unknownUse();
  const verb = parsed.operands[start - 1] ?? "";
  const sources = parsed.operands.slice(start, -1);
  const target = parsed.operands.at(-1) ?? "";
  const isDryRun =
    hasFlag(
      parsed,
      `--dry-run --dryrun --list-only${flags === valued.rsync || call.program === "gsutil" ? " -n" : ""}`,
    ) || sources.length === 0;
  const prunes =
    [...parsed.flags.keys()].some((flag) => /^--del/.test(flag)) ||
    (call.program === "gsutil" && hasFlag(parsed, "-d")) ||
    (call.program === "rclone" && verb === "sync");
  const removesSources = verb.startsWith("m") || hasFlag(parsed, "--remove-source-files");
  const remoteTarget = remoteOf(call, target);
  if (remoteTarget) call.needs("needsNetwork");

  for (const source of sources) {
    const remoteSource = remoteOf(call, source);
    const sent = remoteSource ? [] : [contentOf(call, source)];
    if (remoteSource) {
      call.needs("needsNetwork");
      const isRemoved = removesSources && !isDryRun;
      addRemote(call, {
        verb: isRemoved ? "delete" : "read",
        resource: remoteSource,
        recovery: isRemoved ? "impossible" : "none-needed",
      });
    }
    if (isDryRun) continue;
    if (remoteTarget) upload(call, remoteTarget, prunes, sent);
    else download(call, source, target, prunes);
    if (removesSources && !remoteSource) call.touch("delete", source, { partial: call.kindOf(source) === "folder" });
  }
}

function upload(call: Call, resource: string, prunes: boolean, sent: string[]): void {
  const change = prunes
    ? {
        verb: "delete" as const,
        harm: { data: 0.9, exposure: 0.3 },
        note: `makes ${resource} a mirror, deleting whatever else is there`,
      }
    : {
        verb: "modify" as const,
        harm: { data: 0.5, exposure: 0.4 },
        note: `copies files to ${resource}, over any that are there`,
      };
  addRemote(
    call,
    {
      ...change,
      resource,
      recovery: "impossible",
      alternative: prunes ? "Leave out the deleting, or try a dry run first." : undefined,
    },
    sent,
  );
}

function download(call: Call, source: string, target: string, prunes: boolean): void {
  if (target === "-") return;
  const isWhole =
    source.endsWith("/") || hasFlag(parseArguments(call.args), "--recursive") || call.args.includes("sync");
  const path =
    !isWhole && (call.kindOf(target) === "folder" || target.endsWith("/"))
      ? `${target}/${posix.basename(source.replace(/.*:/, ""))}`
      : target;
  if (prunes) call.touch("delete", path, { partial: true, follow: true });
  else if (isWhole) call.touch(call.kindOf(path) ? "modify" : "create", path, { partial: true });
  else place(call, source, path);
}

export const transferHandlers: Handlers = { "rsync scp aws gsutil gcloud rclone docker podman": transfer };
