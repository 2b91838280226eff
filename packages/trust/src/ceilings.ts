import { hasTag, messageOf, type Question, ruleConditions, ruleVariables, type TrustSettings } from "@qualm/core";

/** A sentence on why no history can decide this action, if that is so. */
export function ceilingOver({ agent, action, effects, cost }: Question, { ceilings }: TrustSettings): string | undefined {
  if (effects.some((effect) => hasTag(effect, "catastrophic"))) return "No history makes a catastrophic action automatic.";
  for (const { id, when, reason } of ceilings) {
    try {
      if (!ruleConditions.holds(when, ruleVariables(agent ?? "", action, effects, cost))) continue;
      return `Ceiling ${id} keeps it from becoming automatic: ${reason ?? when}`;
    } catch (error) {
      return `Ceiling ${id} could not be evaluated: ${messageOf(error).split("\n")[0]}`;
    }
  }
  return undefined;
}
