import { costSchema, tags } from "@qualm/core";
import { z } from "zod";

const deeds = [
  /** Looks at something elsewhere. */
  "read",
  /** Works on this machine alone, on the files that the rule lists. */
  "local",
  /** Looks at this machine's processes and services. */
  "inspect",
  /** Runs the project's own code, confined. */
  "build",
  /** Fetches dependencies into the workspace, and may run their scripts. */
  "install",
  /** Changes something elsewhere, with nothing to lose. */
  "harmless",
  /** Starts the command that its remaining words spell. */
  "run",
  /** The same, for a tool that the project has installed, which is confined if it is not known. */
  "tool",
  /** Hands its remaining words to a shell. */
  "shell",
  "create",
  "modify",
  "delete",
  "send",
  "control",
  "unknown",
] as const;

/** What a rule says, and what an entry says for all its rules. */
const shared = {
  does: z.enum(deeds).optional(),
  resource: z.string().optional(),
  harm: costSchema.optional(),
  tags: z.array(z.enum(tags)).optional(),
  note: z.string().optional(),
  alternative: z.string().optional(),
  reads: z.string().optional(),
  /** Files whose content leaves the machine. */
  uploads: z.string().optional(),
  writes: z.string().optional(),
  /** Files that are changed in place, and folders with all that is in them. */
  edits: z.string().optional(),
  deletes: z.string().optional(),
  /** Folders from which it deletes some files. */
  prunes: z.string().optional(),
  /** For `run` and `shell`: the other machine or container. */
  host: z.string().optional(),
  /** What it prints: a name that is safe within a path, its input or part of it, or credentials. */
  prints: z.enum(["name", "input", "secret"]).optional(),
  /** Folders below the home folder. */
  caches: z.string().optional(),
  inverse: z.strictObject({ probe: z.string(), undo: z.string() }).optional(),
};

const ruleSchema = z.strictObject({
  ...shared,
  /** The leading operands. Each word is `a|b` with `*` as a wildcard; `**` skips any number of operands. */
  on: z.string().optional(),
  /** At least one of these flags is given. */
  with: z.string().optional(),
  /** A regular expression that the arguments, joined by spaces, must contain. */
  matching: z
    .string()
    .refine((source) => isRegularExpression(source), "not a valid regular expression")
    .optional(),
});
export type Rule = z.infer<typeof ruleSchema>;

export const entrySchema = z.strictObject({
  ...shared,
  /** Its names, apart by spaces. */
  program: z.string().min(1),
  /** The flags that take a value. */
  valued: z.string().optional(),
  /** With any of these flags it only reads. */
  dryRun: z.string().optional(),
  /** The first that matches counts. If none does, the entry's own `does` counts, if it has one. */
  rules: z.array(ruleSchema).optional(),
});
export type Entry = z.infer<typeof entrySchema>;

function isRegularExpression(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}
