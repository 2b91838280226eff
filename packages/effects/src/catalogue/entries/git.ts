import { git as handler } from "../../shell/programs/git.ts";
import type { Entry } from "../catalogue.ts";

const rewrite = {
  does: "delete",
  harm: { data: 0.9 },
  note: "overwrites or deletes history on <remote>",
  alternative: "Push to a new branch instead.",
} as const;

export const git: Entry[] = [
  {
    names: "git",
    valued: "-C -c -m -b -B --git-dir --work-tree --output --exec",
    dryRun: "--dry-run -n",
    reaches: "network",
    handler,
    resource: "git://<remote>",
    values: { remote: "@git-remote" },
    rules: [
      { when: "ls-remote", does: "read" },
      { ...rewrite, when: "push --force|-f|--force-with-lease|--mirror|--delete|-d|--prune", tags: ["forced"] },
      { ...rewrite, when: "push ** +*|:*", tags: ["forced"] },
      { when: "push", does: "send", note: "publishes commits to <remote>" },
    ],
  },
  {
    names: "gh glab",
    valued: "-R --repo -X --method -b --body -t --title",
    reaches: "network",
    resource: "forge://<repository>/<1>",
    values: { repository: "-R --repo current" },
    rules: [
      { when: "api !-X|--method|-f|-F|--field|--raw-field|--input", does: "read" },
      { when: "status|search", does: "read" },
      { when: "* list|view|status|diff|checks|watch", does: "read" },
      { when: "pr checkout", does: "install" },
      { when: "repo delete", does: "delete", resource: "/<3>", harm: { data: 1 }, tags: ["catastrophic"] },
      { when: "* delete", does: "delete", resource: "/<3>" },
      { when: "*", does: "send" },
    ],
  },
];
