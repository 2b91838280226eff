import { costSchema, tags, verbs } from "@qualm/core";
import { z } from "zod";

const ruleSchema = z.strictObject({
  /** Operands in order (`a|b`, `*` inside a word, `**` for any run) and flags (`--x|-y`, `!--x`). Left out: any call. */
  when: z.string().optional(),
  /** `local` does only what its file fields say. `code` runs confined. `install` is `code` with the network. */
  does: z.enum([...verbs, "local", "code", "install"]),
  /** The change loses nothing. */
  free: z.boolean().optional(),
  /** Follows the entry's resource. */
  resource: z.string().optional(),
  harm: costSchema.optional(),
  tags: z.array(z.enum(tags)).optional(),
  note: z.string().optional(),
  alternative: z.string().optional(),
  /** Paths: `2` or `2..` for operands, `-o` for a flag's value, or a literal path. */
  reads: z.string().optional(),
  writes: z.string().optional(),
  edits: z.string().optional(),
  deletes: z.string().optional(),
  /** The operand at which another command starts. Unless the rule `does` something local, it runs on the resource. */
  runs: z.number().int().positive().optional(),
  /** `<output>` in `undo` is what `probe` printed, which must match `expect`. */
  inverse: z.strictObject({ probe: z.string(), expect: z.string(), undo: z.string() }).optional(),
});
export type CatalogueRule = z.infer<typeof ruleSchema>;

/** Lists of words are written as one text, with spaces between them. */
export const catalogueEntrySchema = z.strictObject({
  names: z.string().min(1),
  /** Flags that take a value. */
  valued: z.string().optional(),
  /** Flags end at the first operand. */
  optionsFirst: z.boolean().optional(),
  dryRun: z.string().optional(),
  /** Flags that make a change to a path cover what is below it. */
  recursive: z.string().optional(),
  reaches: z.enum(["network", "processes"]).optional(),
  /** Folders below the home folder. */
  caches: z.string().optional(),
  /** A template: `<1>` is an operand, and `<name>` one of `values`. */
  resource: z.string().optional(),
  /** For each name, where to look in turn: `-flag`, `$VARIABLE`, `@lookup`, or a default. */
  values: z.record(z.string(), z.string()).optional(),
  /** The first that matches holds. */
  rules: z.array(ruleSchema),
});
export type CatalogueEntry = z.infer<typeof catalogueEntrySchema>;
