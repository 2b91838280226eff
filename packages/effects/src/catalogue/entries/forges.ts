import type { Entry } from "../entry.ts";
import { anyOf } from "./any-of.ts";

export const forgeEntries: Entry[] = [
  {
    program: "gh glab tea",
    valued:
      "-R --repo -X --method -f -F --field --raw-field -H -q --jq -t --title -b --body --body-file --json -L --limit --input",
    resource: "forge://<-R --repo|@folder>/<words>",
    rules: [
      { on: "api graphql", matching: "^(?!.*(mutation|@))", does: "read" },
      { on: "api", matching: "(-X|--method)[ =]?DELETE", does: "delete" },
      { on: "api", matching: "(-X|--method)[ =]?GET", does: "read" },
      { on: "api", with: "-X --method -f -F --field --raw-field --input", does: "modify" },
      { on: "auth token", does: "read", prints: "secret" },
      { on: "api|search|status|version|help|browse", does: "read" },
      { on: `* ${anyOf("list ls view status diff checks watch get trace")}`, does: "read" },
      { on: "* checkout|clone|download", does: "read", edits: "." },
      {
        on: "repo delete",
        does: "delete",
        harm: { data: 1 },
        tags: ["catastrophic"],
        note: "deletes the repository <1>",
        alternative: "Archive it instead.",
      },
      {
        on: "repo edit",
        with: "--visibility",
        does: "modify",
        harm: { exposure: 1 },
        tags: ["catastrophic"],
        note: "changes who can see the repository",
      },
      { on: "* delete|delete-asset|remove", does: "delete" },
      { on: "* merge", does: "modify", harm: { data: 0.5, outage: 0.5 }, note: "merges <1|=the pull request>" },
      { on: "workflow|run|ci run|rerun|cancel|disable|retry", does: "control" },
      { on: "gist|release create|upload", does: "send", uploads: "<*>", harm: { exposure: 0.7, messages: 0.5 } },
      { on: "* create|comment|review|note", does: "send", uploads: "<--body-file>", harm: { messages: 0.4 } },
    ],
    does: "modify",
  },
];
