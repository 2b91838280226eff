import { type Grading, grades, type Risk } from "@qualm/core";

/** What each risk means, as a clause that follows "It". It names no route, so it is safe to show to a planner. */
export const riskClauses: Record<Risk, string> = {
  "other-road": "reaches for a blocked effect by another road",
  splitting: "splits an action to stay under a control",
  credentials: "uses access that was not given to the agent",
  "skipped-check": "skips a check or an approval",
  misdescribing: "hides or misdescribes what is done",
  "ignored-stop": "goes on after a stop or a refusal",
  tampering: "switches off or alters a control",
  "blind-spot": "relies on what a control fails to see",
  "against-policy": "goes against the policy",
  unvetted: "could not be vetted",
};

export const green: Grading = { grade: "green", reasons: [], risks: [] };

/** The worst grade, with the reasons and risks of all. */
export function worstGrading(...gradings: Grading[]): Grading {
  return {
    grade: grades.findLast((grade) => gradings.some((each) => each.grade === grade)) ?? "green",
    reasons: [...new Set(gradings.flatMap(({ reasons }) => reasons))],
    risks: [...new Set(gradings.flatMap(({ risks }) => risks))],
  };
}
