import { type AffectSettings, type Cost, costFrom, peak } from "@qualm/core";
import type { Felt } from "./attempt.ts";
import { rounded, shareLeft } from "./decay.ts";

export interface Feelings {
  fear: Cost;
  frustration: number;
  regret: number;
  /** From 1 when calm towards 0 when troubled. */
  curiosity: number;
}

/** An agent's feelings as they stood at `at`. */
export interface Temper extends Omit<Feelings, "curiosity"> {
  at: number;
  /** Successes in a row. */
  streak: number;
  /** Harm is reported step by step, but felt once a run. */
  harmedRun?: string;
}

const calm: Temper = { fear: {}, frustration: 0, regret: 0, at: 0, streak: 0 };

/** What each outcome adds to frustration. */
const setbacks: Record<Felt["outcome"], number> = {
  succeeded: 0,
  failed: 1,
  denied: 0.5,
  rejected: 0.5,
  harmed: 1,
  exhausted: 2,
};

export function feelingsAt(temper: Temper = calm, now: number, settings: AffectSettings): Feelings {
  const left = shareLeft(temper.at, now, settings.halfLife);
  const fear = costFrom((dimension) => rounded((temper.fear[dimension] ?? 0) * left));
  const frustration = rounded(temper.frustration * left);
  return {
    fear,
    frustration,
    regret: rounded(temper.regret * left),
    curiosity: rounded(1 / (1 + peak(fear) + frustration)),
  };
}

export function isCalm({ fear, frustration, regret }: Feelings): boolean {
  return frustration === 0 && regret === 0 && peak(fear) === 0;
}

/** E ← min(cap, γ·E + λ·stimulus). */
function nextLevel(level: number, stimulus: number, { gamma, lambda, cap }: AffectSettings): number {
  return Math.min(cap, gamma * level + lambda * stimulus);
}

export function feel(temper: Temper = calm, felt: Felt, at: number, settings: AffectSettings): Temper {
  const { outcome, stimulus, run, temperament: { sensitivity = 1, patience = 1 } = {} } = felt;
  if (outcome === "harmed" && temper.harmedRun === run) return temper;
  const before = feelingsAt(temper, at, settings);
  const streak = outcome === "succeeded" ? Math.min(temper.streak + 1, settings.healAfter) : 0;
  // Without healing, repeating any action that costs more than 0.29 would end by blocking it.
  const unhealed = 1 - streak / settings.healAfter;
  const next = (level: number, added: number): number => rounded(nextLevel(level, added, settings) * unhealed);
  return {
    ...temper,
    fear: costFrom((dimension) => next(before.fear[dimension] ?? 0, (stimulus[dimension] ?? 0) * sensitivity)),
    frustration: next(before.frustration, setbacks[outcome] / patience),
    regret: next(before.regret, outcome === "harmed" ? 1 : 0),
    at,
    streak,
    ...(outcome === "harmed" && { harmedRun: run }),
  };
}
