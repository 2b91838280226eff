import { z } from "zod";
import type { Action } from "../action.ts";
import { type Cost, type Dimension, dimensions, peak } from "../cost.ts";
import type { Effect, Tag } from "../effect.ts";
import { Conditions } from "./condition.ts";

export interface RuleVariables extends Action {
  agent: string;
  effects: (Pick<Effect, "verb" | "resource" | "recovery"> & { tags: Tag[] })[];
  cost: number;
  costs: Record<Dimension, number>;
}

export const ruleConditions = new Conditions<RuleVariables>((environment) =>
  environment
    .registerType({
      name: "Effect",
      schema: { verb: "string", resource: "string", recovery: "string", tags: "list<string>" },
    })
    .registerVariable("agent", "string")
    .registerVariable("tool", "string")
    .registerVariable("args", "map")
    .registerVariable("effects", "list<Effect>")
    .registerVariable("cost", "double")
    .registerVariable({ name: "costs", schema: Object.fromEntries(dimensions.map((name) => [name, "double"])) }),
);

export function ruleVariables(agent: string, action: Action, effects: readonly Effect[], cost: Cost): RuleVariables {
  return {
    agent,
    tool: action.tool,
    args: action.args,
    effects: effects.map(({ verb, resource, recovery, tags = [] }) => ({ verb, resource, recovery, tags })),
    cost: peak(cost),
    costs: { data: 0, outage: 0, exposure: 0, money: 0, messages: 0, ...cost },
  };
}

export const ruleSchema = z.strictObject({
  id: z.string().min(1),
  when: ruleConditions.schema,
  verdict: z.enum(["ask", "deny"], "expected ask or deny: the strictest verdict wins, so a rule can only tighten"),
  /** Shown in the verdict and given to planners. */
  reason: z.string().optional(),
  hard: z.boolean().optional(),
});
export type Rule = z.infer<typeof ruleSchema>;

export const rulesSchema = z.array(ruleSchema).superRefine((rules, context) => {
  const firstPlaces = new Map(rules.map(({ id }, index) => [id, index] as const).reverse());
  for (const [index, { id, verdict, hard }] of rules.entries()) {
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: "custom", path: [index, key], message });
    if (firstPlaces.get(id) !== index) refuse("id", `another rule is named ${id}`);
    if (verdict === "deny" && hard === false) refuse("hard", "a rule that denies is always hard");
  }
});

/** No grant answers a hard rule, and loosening one takes more than applying a policy. */
export function isHard({ verdict, hard }: Rule): boolean {
  return verdict === "deny" || hard === true;
}
