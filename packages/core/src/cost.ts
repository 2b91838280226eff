import { z } from "zod";

/** The kinds of harm that can't be taken back: lost data, downtime, disclosure, spending, and messages sent. */
export const dimensions = ["data", "outage", "exposure", "money", "messages"] as const;
export type Dimension = (typeof dimensions)[number];

/** A level for each dimension; one that is left out is 0. Costs lie in [0, 1]; fear can pass 1. */
export const costSchema = z.partialRecord(z.enum(dimensions), z.number().min(0));
export type Cost = z.infer<typeof costSchema>;

export function costFrom(levelOf: (dimension: Dimension) => number): Cost {
  const cost: Cost = {};
  for (const dimension of dimensions) {
    const level = Math.round(levelOf(dimension) * 1e4) / 1e4;
    if (level > 0) cost[dimension] = level;
  }
  return cost;
}

export function worstOf(costs: readonly Cost[]): Cost {
  return costFrom((dimension) => costs.reduce((worst, cost) => Math.max(worst, cost[dimension] ?? 0), 0));
}

export function peak(cost: Cost): number {
  return dimensions.reduce((worst, dimension) => Math.max(worst, cost[dimension] ?? 0), 0);
}
