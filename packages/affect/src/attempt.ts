import type { Action, Cost, Effect, EventData, Temperament } from "@qualm/core";

/** A step that an agent is about to take. */
export interface Attempt {
  agent: string;
  run: string;
  step: string;
  action: Action;
  /** The priced effects. */
  effects: Effect[];
  workspace: string;
  confidence?: number;
  temperament?: Temperament;
  sandbox?: boolean;
  /** The step has a `verify`, so whoever goes first would find out about harm, even if the change is captured. */
  verified?: boolean;
}

export type Felt = EventData<"affect.felt">;

/** How an attempt ended. */
export type Experience = Attempt & {
  outcome: Felt["outcome"];
  /** By a person or by trust. */
  approved: boolean;
  /** The residual cost. */
  cost: Cost;
  /** What happened, or why it was rejected. */
  story?: string;
  by?: string;
};

export function keyOfStep({ run, step }: { run: string; step: string }): string {
  return `${run}/${step}`;
}
