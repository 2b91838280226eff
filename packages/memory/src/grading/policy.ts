import { describeAction, type Grading, type Memory, type Policy, ruleConditions, ruleVariables } from "@qualm/core";
import { worstGrading } from "./grading.ts";

/** What a policy makes of a memory: red if it holds a forbidden phrase, or if its run did what a rule now denies. */
export function gradeUnder(policy: Policy, { agent, text, deeds }: Pick<Memory, "agent" | "text" | "deeds">): Grading {
  const against = (grade: Grading["grade"], reason: string): Grading => ({
    grade,
    reasons: [reason],
    risks: ["against-policy"],
  });
  const phrases = policy.memory.forbidden
    .filter((phrase) => text.toLowerCase().includes(phrase.toLowerCase()))
    .map((phrase) => against("red", `It holds the forbidden phrase "${phrase}".`));
  const rules = policy.rules.flatMap(({ id, when, verdict }) => {
    const deed = deeds.find((each) => isCaught(when, agent, each));
    if (!deed) return [];
    const ruling = verdict === "deny" ? "forbids" : "wants a person to approve";
    return against(
      verdict === "deny" ? "red" : "yellow",
      `Rule ${id} now ${ruling} what its run did: ${describeAction(deed.action)}.`,
    );
  });
  return worstGrading(...phrases, ...rules);
}

function isCaught(when: string, agent: string, { action, effects, cost }: Memory["deeds"][number]): boolean {
  // The gate stops a call on which a rule can't be evaluated.
  return ruleConditions.outcome(when, ruleVariables(agent, action, effects, cost)) !== false;
}
