import * as fc from "fast-check";
import { expect, it } from "vitest";
import { implies } from "./implication.ts";
import { loosenings } from "./loosening.ts";
import { policySchema } from "./policy.ts";
import { ruleConditions, ruleVariables } from "./rule.ts";

const deletes = 'effects.exists(e, e.verb == "delete")';
const rule = (when, more = {}) => ({ id: "r", when, verdict: "deny", ...more });
const between = (before, after) => loosenings(policySchema.parse(before), policySchema.parse(after));

it.each([
  ["renamed and respaced", deletes, rule("effects.exists(e,e.verb=='delete')", { id: "other" })],
  ["given another case", deletes, rule(`tool == "sql" || ${deletes}`)],
  ["freed of a condition", `agent == "a" && ${deletes}`, rule(deletes)],
  ["given more verbs", deletes, rule('effects.exists(e, e.verb in ["modify", "delete"])')],
  ["given a lower bar", "cost > 0.8", rule("cost >= 0.5")],
])("a hard rule that is %s is kept", (_how, when, next) => {
  expect(between({ rules: [rule(when)] }, { rules: [next] })).toEqual([]);
});

it.each([
  ["removes", rule(deletes), []],
  ["perhaps to less", rule(deletes), [rule(`agent != "a" && ${deletes}`)]],
  ["perhaps to less", rule("cost >= 0.5"), [rule("cost > 0.5")]],
  ["ask instead", rule(deletes), [rule(deletes, { verdict: "ask", hard: true })]],
  ["soft", rule(deletes, { verdict: "ask", hard: true }), [rule(deletes, { verdict: "ask" })]],
])("a loosening is named: %s", (words, before, rules) => {
  expect(between({ rules: [before] }, { rules })).toEqual([expect.stringContaining(words)]);
});

it("soft rules and settings change freely, and a group of approvers doesn't", () => {
  const soft = { rules: [rule(deletes, { verdict: "ask" })], approvers: ["a"] };
  expect(between(soft, { affect: { tau: 2 }, approvers: ["a", "b"] })).toEqual([]);
  for (const approvers of [["a"], ["a", "c"], ["a", "b", "c"]]) {
    expect(between({ approvers: ["a", "b"] }, { approvers })).toHaveLength(1);
  }
});

it("never claims an implication that some action refutes", async () => {
  const atoms = ['agent == "a"', 'agent in ["a", "b"]', "cost > 0.3", "cost >= 0.3", "cost > 0.6", "true"];
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(...atoms),
      tie("condition").map((part) => `!(${part})`),
      fc.tuple(tie("condition"), fc.constantFrom("&&", "||"), tie("condition")).map((parts) => `(${parts.join(" ")})`),
    ),
  }));
  const worlds = ["a", "b", "c"].flatMap((agent) =>
    [0, 0.3, 0.5, 1].map((data) => ruleVariables(agent, { tool: "t", args: {} }, [], { data })),
  );
  const property = fc.property(condition, condition, (a, b) => {
    fc.pre(implies(a, b));
    expect(worlds.filter((world) => ruleConditions.holds(a, world) && !ruleConditions.holds(b, world))).toEqual([]);
  });
  await fc.assert(property, { seed: 2, numRuns: 400 });
});
