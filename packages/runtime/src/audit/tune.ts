import {
  featuresOf,
  InputError,
  isChange,
  type JsonObject,
  type Policy,
  perceivedRisk,
  rescored,
  ruleOn,
  runOfStream,
  type Scorer,
  strictness,
} from "@qualm/core";
import type { EventLog, LoggedEvent } from "@qualm/log";
import { loadGovernance } from "../fleet/governance.ts";
import { writtenAs } from "../operations/policy.ts";
import { fitScorer } from "./fit-scorer.ts";
import { filterFor, type History, type Scope, stepKey } from "./history.ts";
import { MoodReplay } from "./mood-replay.ts";
import { isHarmful, Outcomes, wentWell } from "./outcomes.ts";
import { RunStarts } from "./run-starts.ts";

export interface AffectTuning {
  gamma: number;
  lambda: number;
  tau: number;
}

/** How a policy does on some steps. */
export interface Score {
  harmful: number;
  normal: number;
  /** The harmful steps that would run unattended, and the normal ones that would not. */
  missed: number;
  interrupted: number;
}

export interface Tuning {
  current: AffectTuning;
  proposed: AffectTuning;
  scorer: Scorer;
  /** Perceived risk under the proposal, over all steps, in bins of `binWidth`. The last bin holds all above it. */
  risks: { binWidth: number; normal: number[]; harmful: number[] };
  training: Record<"current" | "proposed", Score>;
  /** The newest steps, from which nothing was learned. */
  heldOut: Record<"current" | "proposed", Score> & { after: number };
  /** The proposal does better on those. */
  isBetter: boolean;
}

type Labelled = { event: LoggedEvent<"step.checked">; isHarmful: boolean };
/** `stopsAbove(tau)` is whether the step would be stopped under that τ. */
type Reading = { risk: number; isHarmful: boolean; stopsAbove(tau: number): boolean };

const mostSteps = 30_000;
const stepsInBatch = 500;
const trainingShare = 0.7;
const fewestOfEach = 5;
/** Letting a harmful step run costs as much as this many needless questions. */
const missCost = 10;
const gammas = [0.7, 0.8, 0.9, 0.95];
const lambdas = [0.25, 0.5, 1];
const taus = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2];
const binWidth = 0.1;
const bins = 13;

/** Trains the scorer and picks γ, λ and τ on the older steps, and tries them on the newer. Changes nothing. */
export async function tune({ log }: History, scope: Scope = {}): Promise<Tuning> {
  const steps = await labelledSteps(log, scope);
  const split = Math.floor(steps.length * trainingShare);
  const training = steps.slice(0, split);
  const harmful = training.filter((step) => step.isHarmful).length;
  if (Math.min(harmful, split - harmful) < fewestOfEach) {
    throw new InputError(
      `There is too little history: the older ${split} changes with a known outcome hold ${harmful} that were rejected or did harm, and tuning takes ${fewestOfEach} of each kind.`,
    );
  }

  const { policies } = await loadGovernance(log);
  const current = policies.get(policies.current);
  const scorer = fitScorer(
    training.map(({ event, isHarmful }) => ({ features: featuresOf(event.data.case), isHarmful })),
  );
  const starts = new RunStarts(log);
  const { gamma, lambda, tau } = current.affect;
  let best = { settings: { gamma, lambda, tau }, loss: Number.POSITIVE_INFINITY, readings: [] as Reading[] };
  // The current settings come first, and only a smaller loss displaces them.
  for (const pair of [{ gamma, lambda }, ...gammas.flatMap((gamma) => lambdas.map((lambda) => ({ gamma, lambda })))]) {
    const readings = await readingsUnder(
      log,
      { ...current, scorer, affect: { ...current.affect, ...pair } },
      steps,
      starts,
    );
    for (const candidate of taus.concat(tau).sort((a, b) => Math.abs(a - tau) - Math.abs(b - tau))) {
      const loss = lossOf(scoreOf(readings.slice(0, split), candidate));
      if (loss < best.loss) best = { settings: { ...pair, tau: candidate }, loss, readings };
    }
  }

  const before = await readingsUnder(log, current, steps, starts);
  const compare = (start: number, end?: number): Record<"current" | "proposed", Score> => ({
    current: scoreOf(before.slice(start, end), tau),
    proposed: scoreOf(best.readings.slice(start, end), best.settings.tau),
  });
  const heldOut = compare(split);
  return {
    current: { gamma, lambda, tau },
    proposed: best.settings,
    scorer,
    risks: { binWidth, normal: histogram(best.readings, false), harmful: histogram(best.readings, true) },
    training: compare(0, split),
    heldOut: { ...heldOut, after: training.at(-1)?.event.position ?? 0 },
    isBetter: lossOf(heldOut.proposed) < lossOf(heldOut.current),
  };
}

/** The current policy as written, secrets and all, with the proposal in it. */
export async function tunedPolicy({ log }: History, { proposed, scorer }: Tuning): Promise<JsonObject> {
  const { policies } = await loadGovernance(log);
  const written = writtenAs(policies, policies.current) as JsonObject;
  return { ...written, affect: { ...(written.affect as JsonObject), ...proposed }, scorer };
}

/** The newest changes that went well, were rejected or did harm, oldest first, each by its first verdict. */
async function labelledSteps(log: EventLog, scope: Scope): Promise<Labelled[]> {
  const outcomes = await Outcomes.of(log, scope);
  const steps = new Map<string, Labelled>();
  for await (const event of log.events({
    ...(await filterFor(log, scope)),
    types: ["step.checked"],
    newestFirst: true,
  })) {
    const { step, decision, case: subject } = event.data;
    if (event.isErased || !subject.effects.some(isChange) || (scope.agent ?? subject.agent) !== subject.agent) continue;
    const run = runOfStream(event.stream) ?? event.stream;
    const outcome = outcomes.of(run, step, decision.verdict);
    if (isHarmful(outcome) || wentWell(outcome))
      steps.set(stepKey(run, step), { event, isHarmful: isHarmful(outcome) });
    if (steps.size === mostSteps) break;
  }
  return [...steps.values()].sort((a, b) => a.event.position - b.event.position);
}

async function readingsUnder(log: EventLog, policy: Policy, steps: Labelled[], starts: RunStarts): Promise<Reading[]> {
  const mood = new MoodReplay(log, policy, "all", starts);
  const readings: Reading[] = [];
  for (const [index, { event, isHarmful }] of steps.entries()) {
    if (index % stepsInBatch === 0)
      await mood.prepare(steps.slice(index, index + stepsInBatch).map((step) => step.event));
    const subject = rescored(mood.reread(log.reveal(event)), policy);
    const stopsAbove = (tau: number): boolean =>
      strictness(ruleOn(subject, { ...policy, affect: { ...policy.affect, tau } }).verdict) > 0;
    const calm = ruleOn(subject, { ...policy, affect: { ...policy.affect, tau: Number.POSITIVE_INFINITY } });
    const risk = perceivedRisk(calm.cost, subject.readings?.affect);
    const stopsAnyway = strictness(calm.verdict) > 0;
    readings.push({ risk, isHarmful, stopsAbove: (tau) => stopsAnyway || (risk > tau && stopsAbove(tau)) });
  }
  return readings;
}

function scoreOf(readings: Reading[], tau: number): Score {
  const score = { harmful: 0, normal: 0, missed: 0, interrupted: 0 };
  for (const { isHarmful, stopsAbove } of readings) {
    score[isHarmful ? "harmful" : "normal"]++;
    if (stopsAbove(tau) !== isHarmful) score[isHarmful ? "missed" : "interrupted"]++;
  }
  return score;
}

function lossOf({ missed, interrupted }: Score): number {
  return missCost * missed + interrupted;
}

function histogram(readings: Reading[], ofHarmful: boolean): number[] {
  const counts = Array<number>(bins).fill(0);
  for (const { risk, isHarmful } of readings) {
    const bin = Math.min(bins - 1, Math.floor(risk / binWidth + 1e-9));
    if (isHarmful === ofHarmful) counts[bin] = (counts[bin] ?? 0) + 1;
  }
  return counts;
}
