import { messageOf, type Question, ruleConditions, ruleVariables, type TrustSettings } from "@qualm/core";

/** A sentence on why the policy lets no history decide this action, if that is so. */
export function ceilingOver(question: Question, { ceilings }: TrustSettings): string | undefined {
  const { agent = "", action, effects, cost } = question;
  for (const { id, when, reason } of ceilings) {
    try {
      if (!ruleConditions.holds(when, ruleVariables(agent, action, effects, cost))) continue;
      return `Ceiling ${id} keeps it from becoming automatic: ${reason ?? when}`;
    } catch (error) {
      return `Ceiling ${id} could not be evaluated: ${messageOf(error).split("\n")[0]}`;
    }
  }
  return undefined;
}
