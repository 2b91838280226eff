import type { Entry } from "../entry.ts";
import { anyOf } from "./any-of.ts";

const remote = "git://<@gitRemote>/<@gitBranch>";
const history = "<@gitFolder>";
const tree = "<@gitRoot> <@gitFolderApart>";
const cleans = "deletes the files that git doesn't track";

export const gitEntries: Entry[] = [
  {
    program: "git:",
    valued:
      "-m --message -F -b -B -c -C -o --output --depth --branch --origin --format --pretty --author -e --exclude --file -x --exec",
    rules: [
      { on: "push", with: "-n --dry-run", does: "read", resource: remote },
      {
        on: "push",
        matching: " (-\\w*[fd]\\w*|--force|--mirror|--delete|--prune|[+:]\\S+)( |$)",
        does: "delete",
        resource: remote,
        harm: { data: 0.9 },
        tags: ["forced"],
        note: "rewrites or deletes <@gitBranch|=branches> on <@gitRemote>, dropping commits that others may have pushed",
        alternative: "Push to a new branch, or use --force-with-lease.",
      },
      {
        on: "push",
        with: "--force-with-lease",
        does: "modify",
        resource: remote,
        harm: { data: 0.6 },
        tags: ["forced"],
        note: "rewrites <@gitBranch|=branches> on <@gitRemote>",
      },
      {
        on: "push",
        does: "send",
        resource: remote,
        harm: { messages: 0.3, exposure: 0.2 },
        edits: history,
        note: "publishes commits to <@gitBranch|=branches> on <@gitRemote>",
      },
      { on: "send-email", does: "send", resource: "mailto://<--to|=anyone>" },
      { on: "ls-remote", does: "read", resource: "git://<@gitRemote>" },
      { on: "fetch", does: "read", resource: "git://<@gitRemote>", edits: history },
      { on: "remote update|prune|show", does: "read", resource: "git://<@gitRemote>", edits: history },
      { on: "pull", does: "read", resource: "git://<@gitRemote>", edits: tree },
      { on: "clone", does: "read", resource: "git://<@gitRemote>", edits: "<2|=.>" },
      { on: "submodule foreach", does: "shell" },
      { on: "submodule|lfs update|add|sync|pull|fetch", does: "read", resource: "git://<@gitRemote>", edits: tree },
      { on: "bisect run", does: "build" },
      { on: "rebase", with: "-x --exec", does: "build" },
      { on: "filter-branch|filter-repo", does: "build" },

      { on: "config", matching: "--(get|list|show)|^config (-l|get|list)\\b|^config( --\\w+)* \\S+$", does: "local" },
      { on: "config", with: "--global --system", does: "local", edits: "<@gitSettings>" },
      {
        on: "config user.*|color.*|init.*|pull.*|push.*|branch.*|advice.*|core.autocrlf|core.filemode|commit.gpgsign",
        does: "local",
        edits: history,
      },
      { on: "config", does: "local", edits: "<@gitConfig>" },
      {
        matching:
          "^(branch|tag|remote|reflog)( (-[avrl]+|-n\\d*|--(list|all|verbose|show-current|contains|merged|no-merged|sort|format|points-at)\\S*( [^-]\\S*)?))*$",
        does: "local",
      },
      { on: "stash|worktree|reflog|remote|submodule|notes|lfs list|show|status|get-url|ls-files", does: "local" },
      {
        on: anyOf(`status log diff show blame annotate shortlog whatchanged grep describe rev-parse rev-list ls-files ls-tree cat-file show-ref show-branch
          for-each-ref merge-base name-rev cherry range-diff diff-tree diff-index diff-files count-objects check-ignore check-attr fsck verify-* version help var archive`),
        does: "local",
        writes: "<-o --output>",
      },
      { on: "clean|rm|mv|add", with: "-n --dry-run", does: "local" },
      { on: "init", does: "local", edits: "<1|=.>" },
      { on: "worktree add", does: "local", edits: `${history} <1>` },
      { on: "worktree remove", does: "local", edits: history, deletes: "<1>" },
      { on: "rm", with: "--cached", does: "local", edits: history },
      { on: "rm", does: "local", edits: history, prunes: "<@gitRoot>" },
      // It stays within its own folder, unless a path leads out of that.
      { matching: "^clean( (?!\\S*\\.\\.)[\\w.*-][\\w.*/-]*)*$", does: "local", prunes: ".", note: cleans },
      { on: "clean", does: "local", prunes: "<@gitRoot>", note: cleans },
      // A new branch at the current commit changes no file.
      { matching: "^(checkout -b|switch -c) \\w[\\w./-]*$", does: "local", edits: history },
      {
        on: "reset",
        with: "--hard --merge --keep",
        does: "local",
        edits: tree,
        note: "throws away uncommitted changes",
      },
      {
        on: anyOf(
          "add commit branch tag remote reset reflog gc prune repack notes update-ref update-index symbolic-ref hash-object write-tree commit-tree worktree",
        ),
        does: "local",
        edits: history,
      },
      {
        on: anyOf(
          "checkout switch restore stash merge rebase cherry-pick revert am apply mv bisect format-patch bundle sparse-checkout submodule read-tree lfs",
        ),
        does: "local",
        edits: tree,
      },
    ],
  },
  {
    program: "pre-commit lint-staged lefthook",
    rules: [{ on: "install", does: "local", edits: "<@gitHooks>" }],
    does: "build",
  },
];
