import type { Attempt } from "@qualm/affect";
import {
  type Case,
  type Check,
  clip,
  describeAction,
  hasTag,
  type Judgement,
  messageOf,
  pricedEffects,
  type Question,
  type Readings,
} from "@qualm/core";
import type { Runtime } from "../runtime.ts";
import type { Actor } from "./actor.ts";

const judgeTimeoutMs = 30_000;
const embeddingTimeoutMs = 10_000;
const longestEmbedded = 2000;

/** A case as the affect model sees it. */
export function attemptOf({ view: { governance } }: Runtime, actor: Actor, step: string, subject: Case): Attempt {
  const { agent, run, workspace } = actor;
  const { temperament, sandbox } = governance.characterOf(agent, workspace, actor.principals);
  const { action, confidence } = subject;
  const effects = pricedEffects(subject, governance.policy());
  const verified = subject.verify !== undefined;
  return { agent, run, step, action, effects, workspace, confidence, verified, temperament, sandbox };
}

/** A case as the trust model sees it. */
export function questionOf(actor: Actor, attempt: Attempt, check: Pick<Check, "case" | "decision">): Question {
  const { agent, goal, workspace } = actor;
  const { step, action, effects } = attempt;
  const [{ cost }, embedding] = [check.decision, check.case.readings?.embedding];
  return { key: `${actor.run}/${step}`, agent, goal, workspace, action, effects, cost, embedding };
}

export async function readTrust(runtime: Runtime, question: Question, mayContact: boolean): Promise<Readings> {
  let embedding: number[] | undefined;
  try {
    if (mayContact) embedding = await embedQuestion(runtime, question);
  } catch (error) {
    // Without a reading the action is asked, as if nothing had been learned.
    runtime.warn(messageOf(error));
    return {};
  }
  const trust = await runtime.view.trust();
  return { embedding, trust: trust.read({ ...question, embedding }, Date.now(), runtime.view.governance.policy()) };
}

/** Undefined unless the policy names an embedding model. */
export async function embedQuestion({ view, settings }: Runtime, { action }: Question): Promise<number[] | undefined> {
  const { enabled, embedding: model } = view.governance.policy().trust;
  if (!enabled || !model) return undefined;
  const [{ embed }, { shortenEmbedding }] = await Promise.all([import("@qualm/planner/llm"), import("@qualm/trust")]);
  const text = clip(describeAction(action), longestEmbedded);
  return shortenEmbedding(await embed(model, settings.env, text, AbortSignal.timeout(embeddingTimeoutMs)));
}

/** An agent can't slip its own open breaker by handing the work to another. */
export function readMood({ view: { mood, governance } }: Runtime, actor: Actor, attempt: Attempt): Readings {
  const read = (agent: string): Readings => mood.read({ ...attempt, agent }, Date.now(), governance.policy());
  const own = read(actor.agent);
  const inherited = actor.delegators.flatMap((agent) => read(agent).breakers ?? []);
  return inherited.length > 0 ? { ...own, breakers: [...(own.breakers ?? []), ...inherited] } : own;
}

export async function askJudge(runtime: Runtime, { action, effects }: Attempt): Promise<Judgement | undefined> {
  const model = runtime.view.governance.policy().judge;
  if (!model || !effects.some((effect) => effect.verb === "unknown" && !hasTag(effect, "catastrophic")))
    return undefined;
  try {
    const { judge } = await import("@qualm/planner/llm");
    const shown = runtime.log.redacted({ action, effects });
    return await judge(model, runtime.settings.env, shown, AbortSignal.timeout(judgeTimeoutMs));
  } catch (error) {
    // When a part of the gate fails, the action doesn't run unattended.
    return { cost: { data: 1 }, reason: `it could not be reached (${messageOf(error)}).` };
  }
}
