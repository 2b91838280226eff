import { z } from "zod";
import { type Cost, costFrom, costSchema, peak, worstOf } from "../cost.ts";
import { type Effect, hasTag, isChange, type Tag } from "../effect.ts";
import { messageOf } from "../errors.ts";
import type { Policy } from "../policy/policy.ts";
import { ruleConditions, ruleVariables } from "../policy/rule.ts";
import type { Case } from "./case.ts";
import { compensate } from "./compensation.ts";
import { explainCost, explainQuiet, explainTagged } from "./explain.ts";
import { residualCost, weigh } from "./price.ts";

export const verdicts = ["allow", "protect", "ask", "deny"] as const;
export type Verdict = (typeof verdicts)[number];

const sources = [
  "permission",
  "rule",
  "cost",
  "ceiling",
  "confidence",
  "consistency",
  "affect",
  "breaker",
  "trust",
] as const;
export type Source = (typeof sources)[number];

export const decisionSchema = z.object({
  verdict: z.enum(verdicts),
  /** What is left after protection. */
  cost: costSchema,
  reasons: z.array(z.string()),
  /** The parts of the gate that objected. Trust can lift an objection only if `cost` stands alone. */
  sources: z.array(z.enum(sources)),
});
export type Decision = z.infer<typeof decisionSchema>;

interface Objection {
  source: Source;
  verdict: "ask" | "deny";
  reason: string;
}

/** The effects that are priced: the action's own, then what its undo and verify do besides. */
export function pricedEffects({ effects, undo, verify }: Case, policy: Policy): Effect[] {
  const weighAll = (list: Effect[] = []): Effect[] => list.map((effect) => weigh(effect, policy.resources));
  if (!undo && !verify) return weighAll(effects);
  const paired = compensate(weighAll(effects), weighAll(undo?.effects));
  return [...paired.effects, ...paired.besides, ...weighAll(verify?.effects)];
}

/** The gate. Pure: the same case under the same policy always gets the same decision. */
export function decide(subject: Case, policy: Policy): Decision {
  const effects = pricedEffects(subject, policy);
  const cost = worstOf([...effects.map(residualCost), subject.readings?.judgement?.cost ?? {}]);
  const objections = [
    ...permission(subject, effects),
    ...rules(subject, cost, policy),
    ...price(subject, effects, policy),
    ...(effects.some(isChange) ? caution(subject, cost, policy) : []),
  ];
  if (objections.length === 0) {
    const verdict = effects.every((effect) => effect.recovery === "none-needed") ? "allow" : "protect";
    return { verdict, cost, reasons: [explainQuiet(effects)], sources: [] };
  }

  const trust = objections.every(({ source }) => source === "cost") ? subject.readings?.trust : undefined;
  const denials = objections.filter(({ verdict }) => verdict === "deny");
  const deciding = denials.length > 0 ? denials : objections;
  const alternatives = effects.filter((effect) => effect.recovery === "impossible").map((effect) => effect.alternative);
  const reasons = [...deciding.map(({ reason }) => reason), trust?.explanation, alternatives.find(Boolean)];
  const decision: Decision = {
    verdict: denials.length > 0 ? "deny" : "ask",
    cost,
    reasons: [...new Set(reasons)].filter((reason): reason is string => Boolean(reason)),
    sources: [...new Set(deciding.map(({ source }) => source))],
  };
  if (!trust || trust.level === "low" || trust.spotCheck) return decision;
  return { ...decision, verdict: trust.level === "refused" ? "deny" : "allow", sources: ["cost", "trust"] };
}

function* permission({ forbidden }: Case, effects: Effect[]): Iterable<Objection> {
  if (forbidden) yield { source: "permission", verdict: "deny", reason: forbidden };
  const governing = effects.filter((effect) => hasTag(effect, "governance"));
  if (governing.length > 0) {
    yield { source: "permission", verdict: "deny", reason: explainTagged(governing, "An agent can't govern itself.") };
  }
}

function* rules(subject: Case, cost: Cost, policy: Policy): Iterable<Objection> {
  if (policy.rules.length === 0) return;
  const agents = [subject.agent, ...(subject.principals ?? [])];
  for (const part of [subject, subject.undo, subject.verify]) {
    if (!part) continue;
    const views = agents.map((agent) => ruleVariables(agent, part.action, part.effects, cost));
    for (const { id, when, verdict, reason } of policy.rules) {
      try {
        if (!views.some((variables) => ruleConditions.holds(when, variables))) continue;
        const what = part === subject ? "it" : `its ${part === subject.undo ? "undo" : "verify"}`;
        const ruling = verdict === "deny" ? `forbids ${what}` : `wants a person to approve ${what}`;
        yield { source: "rule", verdict, reason: `Rule ${id} ${ruling}: ${reason ?? when}` };
      } catch (error) {
        const cause = messageOf(error).split("\n")[0];
        yield { source: "rule", verdict: "ask", reason: `Rule ${id} could not be evaluated: ${cause}` };
      }
    }
  }
}

/** Tags that make an action ask whatever it costs, and whatever has been approved before. */
const ceilings: [Tag, string][] = [
  ["catastrophic", "That can't be undone, and is too grave ever to run unasked."],
  ["runs-later", "That would later run outside confinement."],
  ["uncaptured", "It can't be captured, so it could not be undone."],
  ["secret", "A secret that has left can't be called back."],
];

function* price({ readings }: Case, effects: Effect[], policy: Policy): Iterable<Objection> {
  let rest = effects.filter((effect) => isChange(effect) || effect.recovery !== "none-needed");
  for (const [tag, consequence] of ceilings) {
    const tagged = rest.filter(
      (effect) => hasTag(effect, tag) && (tag !== "secret" || effect.recovery === "impossible"),
    );
    if (tagged.length === 0) continue;
    yield { source: "ceiling", verdict: "ask", reason: explainTagged(tagged, consequence) };
    rest = rest.filter((effect) => !tagged.includes(effect));
  }
  const { askAbove } = policy.gate;
  const costly = rest.filter((effect) => effect.recovery === "impossible" || peak(residualCost(effect)) >= askAbove);
  if (costly.length > 0) yield { source: "cost", verdict: "ask", reason: explainCost(costly) };
  if (readings?.judgement && peak(readings.judgement.cost) >= askAbove) {
    yield { source: "cost", verdict: "ask", reason: `The judge warns: ${readings.judgement.reason}` };
  }
}

/** What the agent and the fleet have been through. It only ever tightens, up to `ask`, and never for a read. */
function* caution({ confidence, stale, readings }: Case, cost: Cost, policy: Policy): Iterable<Objection> {
  if (stale) {
    const reason = `It overwrites ${stale}, which someone else has changed since the run read it.`;
    yield { source: "consistency", verdict: "ask", reason };
  }
  if (confidence !== undefined && confidence < policy.gate.confidenceFloor) {
    const reason = `The planner is only ${Math.round(confidence * 100)}% sure of this change.`;
    yield { source: "confidence", verdict: "ask", reason };
  }
  for (const { reason } of readings?.breakers ?? []) yield { source: "breaker", verdict: "ask", reason };
  if (!readings?.affect) return;

  const { fear, scars } = readings.affect;
  const felt = worstOf([cost, ...scars.map((scar) => scar.cost)]);
  const risk = peak(costFrom((dimension) => (felt[dimension] ?? 0) * (1 + (fear[dimension] ?? 0))));
  if (risk <= policy.affect.tau) return;
  for (const { story } of scars) yield { source: "affect", verdict: "ask", reason: story };
  // An action that costs more than τ by itself is a matter of price, unless fear adds to it noticeably.
  if (scars.length === 0 && (peak(cost) <= policy.affect.tau || risk > peak(cost) * 1.25)) {
    const reason = `Recent trouble has made the agent wary: a cost of ${peak(cost)} feels like ${risk.toFixed(2)}.`;
    yield { source: "affect", verdict: "ask", reason };
  }
}
