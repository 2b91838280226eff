import { z } from "zod";
import { type Cost, costFrom, costSchema, peak, worstOf } from "../cost.ts";
import { type Effect, hasTag, isChange, type Tag } from "../effect.ts";
import { messageOf } from "../errors.ts";
import type { Policy } from "../policy/policy.ts";
import { isHard, ruleConditions, ruleVariables } from "../policy/rule.ts";
import type { Case } from "./case.ts";
import { compensate } from "./compensation.ts";
import { explainCost, explainGrant, explainQuiet, explainTagged } from "./explain.ts";
import { grantCovers, type StandingGrant } from "./grant.ts";
import { type Objection, type Source, sources } from "./objection.ts";
import { residualCost, weigh } from "./price.ts";
import type { AffectReading } from "./readings.ts";

export const verdicts = ["allow", "protect", "ask", "deny"] as const;
export type Verdict = (typeof verdicts)[number];

/** 0 if the action runs unattended, 1 if it waits for a person, and 2 if it never runs. */
export function strictness(verdict: Verdict): number {
  return Math.max(0, verdicts.indexOf(verdict) - 1);
}

export const decisionSchema = z.object({
  verdict: z.enum(verdicts),
  /** What is left after protection. */
  cost: costSchema,
  reasons: z.array(z.string()),
  /** The parts of the gate that objected, and `trust` or `grant` if one of those had the last word. */
  sources: z.array(z.enum(sources)),
});
export type Decision = z.infer<typeof decisionSchema>;

/** A decision whose reasons are not yet put into words. */
export interface Ruling extends Omit<Decision, "reasons"> {
  explain(): string[];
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
  const { verdict, cost, sources, explain } = ruleOn(subject, policy);
  return { verdict, cost, reasons: explain(), sources };
}

export function ruleOn(subject: Case, policy: Policy): Ruling {
  const { judgement, learned, grants, trust: trustReading } = subject.readings ?? {};
  const effects = pricedEffects(subject, policy);
  const cost = worstOf([...effects.map(residualCost), judgement?.cost ?? {}, learned?.cost ?? {}]);
  const objections = permission(subject, effects).concat(
    rules(subject, cost, policy),
    price(subject, effects, policy),
    effects.some(isChange) ? caution(subject, cost, policy) : [],
  );
  if (objections.length === 0) {
    const verdict = effects.every((effect) => effect.recovery === "none-needed") ? "allow" : "protect";
    return { verdict, cost, sources: [], explain: () => [explainQuiet(effects)] };
  }

  const denials = objections.filter(({ verdict }) => verdict === "deny");
  const deciding = denials.length > 0 ? denials : objections;
  const objectors: Source[] = [...new Set(deciding.map(({ source }) => source))];
  const worded = (...more: (string | undefined)[]): string[] =>
    [...new Set([...deciding.map(({ reason }) => reason()), ...more])].filter((text): text is string => Boolean(text));

  const answering = grants && grantsAnswering(objections, grants);
  if (answering) {
    const explain = (): string[] => worded(...answering.map(explainGrant));
    return { verdict: "allow", cost, sources: [...objectors, "grant"], explain };
  }

  const trust = objections.every(({ source }) => source === "cost") ? trustReading : undefined;
  const explain = (): string[] =>
    worded(trust?.explanation, effects.find((each) => each.recovery === "impossible" && each.alternative)?.alternative);
  if (!trust || trust.level === "low" || trust.spotCheck) {
    return { verdict: denials.length > 0 ? "deny" : "ask", cost, sources: objectors, explain };
  }
  return { verdict: trust.level === "refused" ? "deny" : "allow", cost, sources: ["cost", "trust"], explain };
}

/** The grants that together answer every objection, if they do. */
function grantsAnswering(objections: Objection[], grants: StandingGrant[]): StandingGrant[] | undefined {
  const used = objections.flatMap(({ answerable }) => {
    if (!answerable?.effects.length) return undefined;
    const { effects, rule } = answerable;
    const eligible = grants.filter((grant) => rule === undefined || grant.rules?.includes(rule));
    return effects.map((effect) => eligible.find((grant) => grantCovers(grant, effect)));
  });
  return used.every((grant) => grant !== undefined) ? used : undefined;
}

function permission({ forbidden }: Case, effects: Effect[]): Objection[] {
  const found: Objection[] = [];
  if (forbidden) found.push({ source: "permission", verdict: "deny", reason: () => forbidden });
  const governing = effects.filter((effect) => hasTag(effect, "governance"));
  if (governing.length > 0) {
    const reason = (): string => explainTagged(governing, "An agent can't govern itself.");
    found.push({ source: "permission", verdict: "deny", reason });
  }
  return found;
}

function rules(subject: Case, cost: Cost, policy: Policy): Objection[] {
  const found: Objection[] = [];
  if (policy.rules.length === 0) return found;
  const agents = [subject.agent, ...(subject.principals ?? [])];
  for (const part of [subject, subject.undo, subject.verify]) {
    if (!part) continue;
    const views = agents.map((agent) => ruleVariables(agent, part.action, part.effects, cost));
    for (const rule of policy.rules) {
      const { id, when, verdict, reason = when } = rule;
      const outcomes = views.map((variables) => ruleConditions.outcome(when, variables));
      const failure = outcomes.find((outcome) => outcome instanceof Error);
      if (outcomes.includes(true)) {
        const what = part === subject ? "it" : `its ${part === subject.undo ? "undo" : "verify"}`;
        const ruling = verdict === "deny" ? `forbids ${what}` : `wants a person to approve ${what}`;
        // A rule doesn't say which effect it minds, so a grant must cover every change, or else every read.
        const effects = part.effects.some(isChange) ? part.effects.filter(isChange) : part.effects;
        const answerable = isHard(rule) ? undefined : { effects, rule: id };
        found.push({ source: "rule", verdict, reason: () => `Rule ${id} ${ruling}: ${reason}`, answerable });
      } else if (failure) {
        const cause = messageOf(failure).split("\n")[0];
        found.push({ source: "rule", verdict: "ask", reason: () => `Rule ${id} could not be evaluated: ${cause}` });
      }
    }
  }
  return found;
}

/** Tags that make an action ask whatever it costs, and whatever has been approved or granted before. */
const ceilings: [Tag, string][] = [
  ["catastrophic", "That can't be undone, and is too grave ever to run unasked."],
  ["runs-later", "That would later run outside confinement."],
  ["uncaptured", "It can't be captured, so it could not be undone."],
  ["secret", "A secret that has left can't be called back."],
];

function price({ readings }: Case, effects: Effect[], policy: Policy): Objection[] {
  const found: Objection[] = [];
  let rest = effects.filter((effect) => isChange(effect) || effect.recovery !== "none-needed");
  for (const [tag, consequence] of rest.some((effect) => effect.tags) ? ceilings : []) {
    const tagged = rest.filter(
      (effect) => hasTag(effect, tag) && (tag !== "secret" || effect.recovery === "impossible"),
    );
    if (tagged.length === 0) continue;
    found.push({ source: "ceiling", verdict: "ask", reason: () => explainTagged(tagged, consequence) });
    rest = rest.filter((effect) => !tagged.includes(effect));
  }
  const { askAbove } = policy.gate;
  const costly = rest.filter((effect) => effect.recovery === "impossible" || peak(residualCost(effect)) >= askAbove);
  if (costly.length > 0) {
    found.push({ source: "cost", verdict: "ask", reason: () => explainCost(costly), answerable: { effects: costly } });
  }
  const { judgement, learned } = readings ?? {};
  if (judgement && peak(judgement.cost) >= askAbove) {
    found.push({ source: "cost", verdict: "ask", reason: () => `The judge warns: ${judgement.reason}` });
  }
  if (learned && peak(learned.cost) >= askAbove) {
    const answerable = { effects: effects.filter(isChange) };
    found.push({ source: "cost", verdict: "ask", reason: () => learned.reason, answerable });
  }
  return found;
}

/** C · (1 + E), on the dimension where that is highest. A scar raises C. */
export function perceivedRisk(cost: Cost, { fear, scars }: AffectReading = { fear: {}, scars: [] }): number {
  const felt = worstOf([cost, ...scars.map((scar) => scar.cost)]);
  return peak(costFrom((dimension) => (felt[dimension] ?? 0) * (1 + (fear[dimension] ?? 0))));
}

/** What the agent and the fleet have been through. It only ever tightens, up to `ask`, and never for a read. */
function caution({ confidence, stale, readings }: Case, cost: Cost, policy: Policy): Objection[] {
  const found: Objection[] = [];
  const ask = (source: Source, reason: string): number => found.push({ source, verdict: "ask", reason: () => reason });
  if (stale) ask("consistency", `It overwrites ${stale}, which someone else has changed since the run read it.`);
  if (confidence !== undefined && confidence < policy.gate.confidenceFloor) {
    ask("confidence", `The planner is only ${Math.round(confidence * 100)}% sure of this change.`);
  }
  for (const { reason } of readings?.breakers ?? []) ask("breaker", reason);
  if (!readings?.affect) return found;

  const { scars } = readings.affect;
  const risk = perceivedRisk(cost, readings.affect);
  if (risk <= policy.affect.tau) return found;
  for (const { story } of scars) ask("affect", story);
  // An action that costs more than τ by itself is a matter of price, unless fear adds to it noticeably.
  if (scars.length === 0 && (peak(cost) <= policy.affect.tau || risk > peak(cost) * 1.25)) {
    ask("affect", `Recent trouble has made the agent wary: a cost of ${peak(cost)} feels like ${risk.toFixed(2)}.`);
  }
  return found;
}
