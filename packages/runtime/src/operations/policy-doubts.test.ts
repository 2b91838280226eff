import { policySchema } from "@qualm/core";
import { expect, it } from "vitest";
import { doubtsAbout } from "./policy-doubts.ts";

const doubts = (policy) => doubtsAbout(policySchema.parse(policy), ["shell", "sql"]);
const about = (when) => doubts({ rules: [{ id: "r", when, verdict: "deny" }] });

it.each([
  ['effects.exists(e, e.verb == "Delete")', 'verb "Delete", which never occurs; did you mean "delete"?'],
  ["effects.exists(each, each.verb in ['delete', 'drop'])", 'verb "drop"'],
  ['effects.all(e, e.recovery != "captured")', 'recovery "captured"'],
  ['effects.exists(e, "prod" in e.tags)', 'tag "prod"'],
  ['tool == "SQL"', 'tool "SQL"'],
])("doubts %s", (when, text) => expect(about(when)).toEqual([expect.stringContaining(text)]));

it.each([
  'effects.exists(e, e.verb in ["delete", "send"] && "production" in e.tags && e.recovery == "none-needed")',
  'args.verb == "GET" && args.json.verb == "PUT" && "x" in args.tags',
  'tool == "github.create_issue" || args.tool == "SQL"',
])("has no doubt of %s", (when) => expect(about(when)).toEqual([]));

it("doubts a ceiling on trust too", () => {
  const ceilings = [{ id: "by-hand", when: 'effects.exists(e, "Production" in e.tags)' }];
  expect(doubts({ trust: { ceilings } })).toEqual([expect.stringContaining("by-hand")]);
});
