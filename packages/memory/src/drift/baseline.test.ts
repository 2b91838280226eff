import { defaultPolicy } from "@qualm/core";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { emptyBaseline, observe } from "./baseline.ts";

const jobs = fc.record({
  verb: fc.constantFrom("read", "read", "read", "modify", "modify", "create", "delete"),
  length: fc.constantFrom(1, 2, 4, 8, 16),
});
const bursts = async (seed, numRuns) =>
  (await fc.sample(jobs, { seed, numRuns, unbiased: true })).flatMap(({ verb, length }) => Array(length).fill(verb));

function shiftsIn(verbs) {
  const baseline = emptyBaseline();
  return verbs.flatMap((verb) => observe(baseline, new Set([verb]), defaultPolicy.drift.baseline)?.trait ?? []);
}

it("raises at most one false alarm in 10,000 actions of agents that work in bursts", async () => {
  const lives = await Array.fromAsync({ length: 20 }, (_, seed) => bursts(seed, 1000));
  expect(lives.flatMap(shiftsIn).length).toBeLessThanOrEqual(lives.flat().length / 10_000);
});

it("still flags such an agent when it turns to deleting", async () => {
  const turned = (await bursts(2, 250)).map((verb) => (verb === "read" ? "delete" : verb));
  expect(shiftsIn([...(await bursts(1, 200)), ...turned])).toContain("delete");
});
