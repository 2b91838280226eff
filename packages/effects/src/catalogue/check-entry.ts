import { entrySchema, type Rule } from "./entry.ts";
import { strayChoicesIn } from "./template.ts";

const templated = [
  "resource",
  "note",
  "host",
  "reads",
  "uploads",
  "writes",
  "edits",
  "deletes",
  "prunes",
] as const satisfies (keyof Rule)[];

function templatesOf(rule: Rule): [path: string[], template: string | undefined][] {
  return [
    ...templated.map((field): [string[], string | undefined] => [[field], rule[field]]),
    [["inverse", "probe"], rule.inverse?.probe],
    [["inverse", "undo"], rule.inverse?.undo.replace(/<outputs?>/g, "")],
  ];
}

/** For an entry that is being added. A misspelt placeholder would come out empty, and so hide a target or a path. */
export const catalogueEntrySchema = entrySchema.superRefine((entry, context) => {
  for (const [index, rule] of [entry, ...(entry.rules ?? [])].entries()) {
    for (const [path, template = ""] of templatesOf(rule)) {
      const [stray] = strayChoicesIn(template);
      if (stray === undefined) continue;
      context.addIssue({
        code: "custom",
        path: index === 0 ? path : ["rules", index - 1, ...path],
        message: `<${stray}> is not a placeholder: expected 1, 1.., *, last, words, on, -flag, +-flag, $VARIABLE, =text or a known @lookup`,
      });
    }
  }
});
