import type { Attempt } from "@qualm/affect";
import {
  type Case,
  type Check,
  decide,
  type Effect,
  learnedCost,
  rescored,
  ruleOn,
  type Step,
  strictness,
} from "@qualm/core";
import { fillIn, type StepResults } from "@qualm/planner";
import { reviewCanary } from "../fleet/canary.ts";
import type { Runtime } from "../runtime.ts";
import type { Actor } from "./actor.ts";
import { assessCall, type Call, evidenceOf } from "./call.ts";
import { assessCompanion } from "./companions.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { whyForbidden } from "./permission.ts";
import { askJudge, attemptOf, questionOf, readMood, readTrust } from "./readings.ts";
import { staleTarget } from "./stamps.ts";

export interface Gated {
  call: Call;
  check: Check;
  attempt: Attempt;
}

export interface Gating {
  /** `look` contacts nothing. `vet` reads no mood or trust, which will have moved on by the time the step acts. */
  purpose: "look" | "vet" | "act";
  results?: StepResults;
  /** Why the step's capture failed, which leaves its effects unprotected. */
  captureFailure?: string;
}

/** The one way to a verdict: gathers the evidence and the readings for a step, and decides. */
export async function gate(runtime: Runtime, actor: Actor, step: Step, gating: Gating): Promise<Gated> {
  const { purpose, results = {}, captureFailure } = gating;
  const { governance } = runtime.view;
  const written = { tool: step.tool, args: step.args };
  // Only a plan has references. Anywhere else, text that looks like one is just text.
  const action = purpose === "look" || actor.goal !== undefined || actor.isSession ? written : fillIn(written, results);
  const call = await assessCall(runtime, actor, action, purpose !== "look");
  if (captureFailure)
    call.assessment.effects = call.assessment.effects.map((effect) => uncaptured(effect, captureFailure));

  const subject: Case = {
    agent: actor.agent,
    ...evidenceOf(call),
    principals: actor.principals.length > 0 ? actor.principals : undefined,
    forbidden: whyForbidden(
      governance,
      actor,
      [action, step.undo, step.verify].filter((each) => each !== undefined),
    ),
    stale: staleTarget(call, actor.stamps),
    undo: step.undo && (await assessCompanion(runtime, actor, step, step.undo, results)),
    verify: step.verify && (await assessCompanion(runtime, actor, step, step.verify, results)),
    confidence: step.claim?.confidence,
  };
  const attempt = attemptOf(runtime, actor, step.id, subject);
  const { policies, grants } = governance;
  if (purpose !== "vet") {
    const judgement = purpose === "act" && !subject.forbidden ? await askJudge(runtime, attempt) : undefined;
    subject.readings = { judgement, grants: grants.read(subject, Date.now()), ...readMood(runtime, actor, attempt) };
  }

  const version = policies.versionFor(actor.agent);
  const policy = policies.get(version);
  if (subject.readings) subject.readings.learned = learnedCost(subject, policy.scorer);
  let decision = decide(subject, policy);
  const needsPerson = decision.verdict === "ask";
  if (subject.readings && needsPerson && decision.sources.every((source) => source === "cost")) {
    const question = runtime.log.redacted(questionOf(actor, attempt, { case: subject, decision }), actor.secrets);
    Object.assign(subject.readings, await readTrust(runtime, question, purpose === "act"));
    decision = decide(subject, policy);
  }
  const fingerprint = needsPerson || step.delayMs ? fingerprintOf(subject) : undefined;
  const check: Check = { step: step.id, case: subject, policy: version, decision, fingerprint };
  if (version === policies.current || purpose === "look") return { call, attempt, check };

  // A canary's record is reviewed whenever it is about to make a difference.
  check.baseline = ruleOn(rescored(subject, governance.policy()), governance.policy()).verdict;
  if (strictness(check.baseline) !== strictness(decision.verdict)) await reviewCanary(runtime);
  return policies.versionFor(actor.agent) === version ? { call, attempt, check } : gate(runtime, actor, step, gating);
}

function uncaptured(effect: Effect, cause: string): Effect {
  if (effect.recovery !== "snapshot") return effect;
  const note = `${effect.note ?? `changes ${effect.resource}`} (the capture failed: ${cause})`;
  return { ...effect, recovery: "impossible", tags: [...(effect.tags ?? []), "uncaptured"], note };
}
