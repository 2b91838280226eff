import { defaultPolicy } from "@qualm/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { emptyBaseline, observe } from "./baseline.ts";

const jobs = fc.record({
  verb: fc.constantFrom("read", "read", "read", "modify", "modify", "create", "delete"),
  length: fc.constantFrom(1, 2, 4, 8, 16),
});
const bursts = (seed, numRuns) =>
  fc.sample(jobs, { seed, numRuns, unbiased: true }).flatMap(({ verb, length }) => Array(length).fill(verb));

function shiftsIn(verbs) {
  const baseline = emptyBaseline();
  return verbs.flatMap((verb) => observe(baseline, new Set([verb]), defaultPolicy.drift.baseline)?.trait ?? []);
}

it("raises at most one false alarm in 10,000 actions of agents that work in bursts", () => {
  const lives = Array.from({ length: 20 }, (_, seed) => bursts(seed, 1000));
  expect(lives.flatMap(shiftsIn).length).toBeLessThanOrEqual(lives.flat().length / 10_000);
});

it("still flags such an agent when it turns to deleting", () => {
  const turned = bursts(2, 250).map((verb) => (verb === "read" ? "delete" : verb));
  expect(shiftsIn([...bursts(1, 200), ...turned])).toContain("delete");
});
