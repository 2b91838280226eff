import { posix } from "node:path";
import { isWithin } from "@qualm/core";
import { applyEntries } from "../../catalogue/apply.ts";
import { builtInEntries } from "../../catalogue/catalogue.ts";
import { hasFlag, parseArguments, valuesOfFlags, wordSet } from "../arguments.ts";
import { Call } from "../call.ts";
import { gap } from "../gaps.ts";
import type { Handlers } from "./handlers.ts";

const mostFoldersUp = 40;
const harmlessSetting =
  /^(user\.|color\.|advice\.|init\.|commit\.gpgsign|core\.(quotepath|autocrlf)|core\.(pager|editor)=(cat|true)$|safe\.|pull\.|log\.)/i;
const hooks = ["pre-commit", "commit-msg", "post-commit", "pre-push", "post-checkout", "post-merge"];

function rootOf(call: Call): string | undefined {
  let folder = call.state.host ? undefined : call.resolve(".");
  for (let count = 0; folder && count < mostFoldersUp; count++, folder = posix.dirname(folder)) {
    if (call.kindOf(`${folder}/.git`)) return folder;
  }
  return undefined;
}

/**
 * Takes off git's own options and finds the repository. The subcommands are data, under the name `git:`, and their
 * paths are relative to the repository's root.
 */
function git(outer: Call): void {
  const parsed = parseArguments(outer.args, wordSet("-C -c --git-dir --work-tree --namespace"), true);
  const [subcommand, ...args] = parsed.operands;
  const tree = [...valuesOfFlags(parsed, "-C --work-tree"), outer.variable("GIT_WORK_TREE")];
  const here = tree.reduce((call, folder) => call.in(folder), outer);
  if (subcommand === undefined) return;
  if (valuesOfFlags(parsed, "-c").some((setting) => /^alias\./i.test(setting)))
    return outer.unknown("defines a git alias on the spot");
  if (valuesOfFlags(parsed, "-c").some((setting) => !harmlessSetting.test(setting)) || hasFlag(parsed, "--exec-path"))
    here.unreadable();

  const isNew = subcommand === "init" || subcommand === "clone";
  const elsewhere = valuesOfFlags(parsed, "--git-dir").at(-1) ?? outer.variable("GIT_DIR");
  const root = elsewhere
    ? here.resolve(elsewhere.replace(/\/?\.git\/?$/, "") || ".")
    : isNew
      ? undefined
      : rootOf(here);
  const call = new Call(outer.session, here.in(root).state, ["git", subcommand, ...args], outer.stdin);
  if (!applyEntries(call, builtInEntries("git:")))
    call.unknown(`runs ${call.shown}, a use of git that Qualm doesn't know`);
  if (subcommand === "init")
    outer.session.disk.make(`${call.resolve(parseArguments(args, wordSet("-b")).operands[0] ?? ".")}/.git`, {
      kind: "folder",
    });

  const runsHooks =
    ["commit", "merge", "checkout", "switch", "rebase"].includes(subcommand) &&
    isWithin(root ?? "", outer.session.place.workspace);
  if (runsHooks && (call.kindOf(".husky") || hooks.some((hook) => call.kindOf(`.git/hooks/${hook}`))))
    call.unreadable("runs the repository's hooks");
  outer.output = outputOf(subcommand, args, root) ?? call.output;
}

function outputOf(subcommand: string, args: string[], root: string | undefined): string | undefined {
  if (args.includes("--show-toplevel")) return root && `${root}\n`;
  if (subcommand === "ls-files" || args.includes("--name-only")) return `${gap.below}\n`;
  return ["rev-parse", "describe", "branch", "rev-list", "merge-base"].includes(subcommand) &&
    !args.some((word) => word.includes("-dir"))
    ? gap.name
    : undefined;
}

export const gitHandlers: Handlers = { git };
