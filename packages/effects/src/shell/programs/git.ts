import { posix } from "node:path";
import { type Arguments, flagValue, hasFlag, parseArguments, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { gap } from "../gaps.ts";

const reading =
  wordSet(`status log diff show blame grep ls-files ls-tree rev-parse rev-list describe shortlog cat-file merge-base
  show-ref for-each-ref name-rev count-objects check-ignore diff-tree whatchanged cherry range-diff version help fsck`);
const recording = wordSet(
  "add commit branch tag notes remote config reflog gc prune repack update-ref update-index symbolic-ref fetch",
);
const rewriting =
  wordSet(`checkout switch restore reset clean stash merge rebase cherry-pick revert rm mv apply am pull bisect
  sparse-checkout filter-branch filter-repo submodule format-patch`);
const runsCode =
  /^(alias\.|core\.(hookspath|sshcommand|fsmonitor|pager|editor)|credential|filter\.|include|diff\..*(external|textconv|command))/i;

function repositoryOf(call: Call): string {
  for (let folder = call.state.cwd; folder.length > 1; folder = posix.dirname(folder)) {
    if (call.kindOf(`${folder}/.git`)) return folder;
  }
  return call.state.cwd;
}

function isListing(command: string, parsed: Arguments): boolean {
  const [, first, second] = parsed.operands;
  if (command === "config")
    return (second === undefined && !hasFlag(parsed, "--unset --unset-all -e")) || first === "get";
  if (/^(branch|tag)$/.test(command)) return first === undefined || hasFlag(parsed, "-l --list --contains --merged");
  if (/^(remote|reflog|submodule)$/.test(command) && first === undefined) return true;
  if (command === "clean") return hasFlag(parsed, "-n --dry-run");
  return /^(stash|remote|reflog|worktree|submodule)$/.test(command) && /^(list|show|get-url|status)$/.test(first ?? "");
}

/** What git does on this machine. What it does to a remote is left to the entry's rules. */
export function git(outer: Call, parsed: Arguments): boolean {
  const global = parseArguments(outer.args, wordSet("-C -c --git-dir --work-tree"), true);
  const call = (global.flags.get("-C") ?? []).reduce((each, folder) => each.in(folder), outer);
  const [command = "help", first, second] = parsed.operands;
  if (global.flags.get("-c")?.some((setting) => runsCode.test(setting) && !/=(cat|true|\/dev\/null)?$/.test(setting)))
    return false;
  for (const path of parsed.flags.get("--output") ?? []) call.write(path);
  if (command === "ls-files" || hasFlag(parsed, "--name-only")) outer.output = `./${gap.below}`;
  if (command === "rev-parse") outer.output = hasFlag(parsed, "--show-toplevel") ? repositoryOf(call) : gap.name;
  if (reading.has(command) || isListing(command, parsed)) return true;
  if (/^(clone|fetch|pull|submodule)$/.test(command)) call.needs("needsNetwork");
  if (command === "clone") call.write(second ?? posix.basename(first ?? "", ".git"));
  else if (command === "init") call.write(`${first ?? "."}/.git`);
  else if (!recording.has(command) && !rewriting.has(command) && command !== "worktree") return false;
  else {
    const tree = flagValue(global, "--work-tree") ?? call.variable("GIT_WORK_TREE") ?? repositoryOf(call);
    const folder = flagValue(global, "--git-dir") ?? call.variable("GIT_DIR") ?? `${repositoryOf(call)}/.git`;
    call.touch("modify", folder, { partial: true, note: `changes the repository (git ${command})` });
    if (command === "config" && hasFlag(parsed, "--global --system")) call.write(`${call.variable("HOME")}/.gitconfig`);
    else if (command === "config" && runsCode.test((first === "set" ? second : first) ?? ""))
      call.write(`${folder}/config`);
    if (command === "worktree" && second)
      call.touch(first === "add" ? "create" : "delete", second, { recursive: true });
    const onlyBranches =
      /^(checkout|switch)$/.test(command) && hasFlag(parsed, "-b -c") && !first && !hasFlag(parsed, "-f");
    if (rewriting.has(command) && !onlyBranches) {
      call.touch(/^(clean|rm)$/.test(command) ? "delete" : "modify", tree, { partial: true, follow: true });
    }
    const inner =
      command === "rebase"
        ? flagValue(parsed, "--exec")
        : /^(foreach|run)$/.test(first ?? "") && parsed.operands.slice(2).join(" ");
    if (inner) call.shell(inner);
  }
  return true;
}
