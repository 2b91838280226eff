import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { draw } from "../hash.ts";
import { laplace, quadrature } from "../testing/exact-inference.ts";
import { approvalProbability, normalCdf } from "./probit.ts";
import { Process, windowSize } from "./process.ts";

function sample(index) {
  const ids = [8, 6, 5].map((count, group) => 1 + group * 10 + Math.floor(draw(`${group} ${index}`) * count));
  const preference = ids.reduce((sum, id) => sum + 2.4 * (draw(`weight ${id}`) - 0.5), 0.3);
  const lasting = new Map([0, ...ids].map((id) => [id, 0.8]));
  const point = { lasting, passing: new Map([[0, 0.2]]), at: index * 600_000 };
  return { point, approved: draw(`label ${index}`) < normalCdf(preference) };
}

function learned(answers) {
  const process = new Process((point) => point);
  for (const { point, approved } of answers) process.learn(point, approved);
  return process;
}

function meanGapToLaplace(count) {
  const answers = Array.from({ length: count }, (_, index) => sample(index));
  const queries = Array.from({ length: 40 }, (_, index) => ({ ...sample(9000 + index).point, at: count * 600_000 }));
  const process = learned(answers);
  const exact = laplace(
    answers.map(({ point }) => point),
    answers.map(({ approved }) => approved),
    queries,
  );
  expect(Math.max(...exact) - Math.min(...exact)).toBeGreaterThan(0.7);
  const gaps = queries.map((query, index) => Math.abs(approvalProbability(process.predict(query)) - exact[index]));
  return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
}

describe("the bounded process", () => {
  it("has the normal distribution's values", () => {
    expect(normalCdf(0)).toBeCloseTo(0.5, 6);
    expect(normalCdf(1.96)).toBeCloseTo(0.975002, 6);
    expect(normalCdf(-6) / 9.865876e-10).toBeCloseTo(1, 5);
  });

  it("matches the true posterior of one input", async () => {
    const point = { lasting: new Map([[1, 1.2]]), passing: new Map(), at: 0 };
    const check = (labels) => {
      const process = learned(labels.map((approved) => ({ point, approved })));
      expect(Math.abs(approvalProbability(process.predict(point)) - quadrature(1.44, labels))).toBeLessThan(0.02);
    };
    await fc.assert(fc.property(fc.array(fc.boolean(), { maxLength: 25 }), check), { seed: 1, numRuns: 40 });
  });

  it("agrees with inference over all answers while they fit the window", () => {
    expect(meanGapToLaplace(150)).toBeLessThan(0.025);
  });

  it("stays close to it once many are archived", () => {
    expect(meanGapToLaplace(windowSize + 100)).toBeLessThan(0.04);
  });

  it("keeps its window bounded", () => {
    const process = learned(Array.from({ length: 3 * windowSize }, (_, index) => sample(index)));
    expect(process.window.length).toBeLessThanOrEqual(windowSize);
  });
});
