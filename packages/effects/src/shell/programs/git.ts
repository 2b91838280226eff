import { type Effect, isChange, isWithin, pathOf } from "@qualm/core";
import { applyEntries } from "../../catalogue/apply.ts";
import { builtInEntries } from "../../catalogue/catalogue.ts";
import { hasFlag, parseArguments, valuesOfFlags, wordSet } from "../arguments.ts";
import { Call } from "../call.ts";
import { gap } from "../gaps.ts";
import { type Repository, repositoryOf } from "../repository.ts";
import { assign } from "../state.ts";
import type { Handlers } from "./handlers.ts";

const harmlessSetting =
  /^(user\.|color\.|advice\.|init\.|commit\.gpgsign|core\.(quotepath|autocrlf)|core\.(pager|editor)=(cat|true)$|safe\.|pull\.|log\.)/i;
const hooks = ["pre-commit", "commit-msg", "post-commit", "pre-push", "post-checkout", "post-merge"];

/** Takes off git's own options. The subcommands are data, under the name `git:`. */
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

  const named = valuesOfFlags(parsed, "--git-dir").at(-1) ?? outer.variable("GIT_DIR");
  // A relative one starts from where `-C` leads, whatever the working tree.
  const start = valuesOfFlags(parsed, "-C").reduce((call, folder) => call.in(folder), outer);
  const value = named && (start.resolve(named) ?? named);
  const state = value ? assign(here.state, "GIT_DIR", { value, exported: true }) : here.state;
  const call = new Call(outer.session, state, ["git", subcommand, ...args], outer.stdin);
  const repository = repositoryOf(call);
  const effectsBefore = call.session.effects.length;
  if (!applyEntries(call, builtInEntries("git:"))) call.unknownUse();
  if (subcommand === "init")
    outer.session.disk.make(`${call.resolve(parseArguments(args, wordSet("-b")).operands[0] ?? ".")}/.git`, {
      kind: "folder",
    });

  for (const effect of call.session.effects.slice(effectsBefore)) explainIfShared(effect, repository, call);
  if (runsHooks(subcommand, repository, call)) call.unreadable("runs the repository's hooks");
  outer.output = outputOf(subcommand, args, repository) ?? call.output;
}

/** Where the repository is not Qualm's to capture, a person is asked anyway, and its hooks run as part of that. */
function runsHooks(subcommand: string, { root, folder }: Repository, call: Call): boolean {
  const { workspace, policy } = call.session.place;
  return (
    ["commit", "merge", "checkout", "switch", "rebase"].includes(subcommand) &&
    [workspace, ...policy.files.writable].some((offered) => isWithin(root, offered) || isWithin(folder, offered)) &&
    [`${root}/.husky`, ...hooks.map((hook) => `${folder}/hooks/${hook}`)].some((path) => call.kindOf(path))
  );
}

/** A workspace that is a subfolder or a linked working tree shares its repository with others, which surprises people. */
function explainIfShared(effect: Effect, { root, folder }: Repository, call: Call): void {
  const { workspace } = call.session.place;
  const path = isChange(effect) ? pathOf(effect.resource) : undefined;
  if ((path !== root && path !== folder) || isWithin(path, workspace) || !isWithin(workspace, root)) return;
  const [cause, remedy] =
    root === workspace
      ? ["The workspace is a linked working tree or a submodule, whose repository lies outside it", "add"]
      : [`The workspace is only a part of the repository ${root}`, "make that the workspace, or add"];
  effect.alternative ??= `${cause}. To have this captured instead, ${remedy} ${path} to the policy's \`files.writable\`.`;
}

function outputOf(subcommand: string, args: string[], { root }: Repository): string | undefined {
  if (args.includes("--show-toplevel")) return root === "." ? undefined : `${root}\n`;
  if (subcommand === "ls-files" || args.includes("--name-only")) return `${gap.below}\n`;
  return ["rev-parse", "describe", "branch", "rev-list", "merge-base"].includes(subcommand) &&
    !args.some((word) => word.includes("-dir"))
    ? gap.name
    : undefined;
}

export const gitHandlers: Handlers = { git };
