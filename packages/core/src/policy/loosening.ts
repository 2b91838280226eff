import { implies } from "./implication.ts";
import type { Policy } from "./policy.ts";
import { isHard, type Rule } from "./rule.ts";

/** What `next` gives up of the hard rules in `current`, in words. Whatever can't be shown to be kept counts. */
export function loosenings(current: Policy, next: Policy): string[] {
  const found = current.rules.filter(isHard).flatMap((rule) => {
    if (next.rules.some((other) => upholds(other, rule))) return [];
    const namesake = next.rules.find(({ id }) => id === rule.id);
    if (!namesake) return `It removes the rule ${rule.id}.`;
    if (!implies(rule.when, namesake.when)) return `It changes when the rule ${rule.id} holds, perhaps to less.`;
    return `It makes the rule ${rule.id} ${rule.verdict === namesake.verdict ? "soft" : "ask instead of deny"}.`;
  });
  // Otherwise one approver could first remove the others, or add a second name of their own.
  const [before, after] = [new Set(current.approvers), new Set(next.approvers)];
  if (before.size > 1 && (before.size !== after.size || current.approvers.some((name) => !after.has(name)))) {
    found.push("It changes the approvers.");
  }
  return found;
}

function upholds(other: Rule, rule: Rule): boolean {
  return isHard(other) && (other.verdict === "deny" || rule.verdict === "ask") && implies(rule.when, other.when);
}
