import { policySchema } from "@qualm/core";
import * as fc from "fast-check";
import { Matrix } from "ml-matrix";
import { describe, expect, it } from "vitest";
import { boltzmannBelief, thermalState } from "./boltzmann.ts";
import { DensityBelief } from "./density.ts";
import { ReliabilityBelief, reliabilityBelief } from "./reliability.ts";
import { keepsItselfRunning, selfPreservationIn } from "./self-preservation.ts";
import { isLooping } from "./terminal.ts";
import { rank } from "./utility.ts";

const binary = (p) => -p * Math.log(p) - (1 - p) * Math.log(1 - p);
const real = (min, max) => fc.double({ min, max, noNaN: true });

describe("entropy", () => {
  it("without couplings is a sum of binary entropies, for any biases and field", async () => {
    const property = fc.property(fc.array(real(-2, 2), { minLength: 1, maxLength: 4 }), real(0, 2), (biases, field) => {
      const state = thermalState(
        biases.length,
        biases.map((weight, unit) => ({ units: [unit], weight })),
        field,
      );
      const sum = biases.reduce((total, bias) => total + binary((1 + Math.tanh(Math.hypot(bias, field))) / 2), 0);
      expect(
        new DensityBelief(
          biases.map((_, unit) => `${unit}`),
          state,
        ).entropy(),
      ).toBeCloseTo(sum, 8);
    });
    await fc.assert(property, { seed: 1 });
  });

  it("of two coupled units in a field follows from the energies ±J and ±√(J² + 4Γ²)", () => {
    const [coupling, field] = [0.8, 0.5];
    const weights = [coupling, Math.hypot(coupling, 2 * field)].flatMap((energy) => [
      Math.exp(energy),
      Math.exp(-energy),
    ]);
    const total = weights.reduce((sum, weight) => sum + weight);
    const belief = new DensityBelief(["a", "b"], thermalState(2, [{ units: [0, 1], weight: coupling }], field));
    expect(belief.entropy()).toBeCloseTo(
      -weights.reduce((sum, weight) => sum + (weight / total) * Math.log(weight / total), 0),
      10,
    );
  });

  it("of an entangled pair is 0, and ln 2 for either half", () => {
    const pair = Matrix.columnVector([1, 0, 0, 1]);
    const belief = new DensityBelief(["a", "b"], pair.mmul(pair.transpose()).div(2));
    expect(belief.entropy()).toBeCloseTo(0, 10);
    expect(belief.without("a").entropy()).toBeCloseTo(Math.LN2, 10);
  });

  it("of the reliability belief is that of Laplace's estimates", () => {
    expect(reliabilityBelief(["a", "b"], [{ a: true }, { a: true }]).entropy()).toBeCloseTo(
      binary(0.75) + Math.LN2,
      10,
    );
  });
});

it("the Boltzmann belief learns how often options are open, and which fall together", () => {
  const trajectories = Array.from({ length: 100 }, (_, index) => ({
    a: index % 2 === 0,
    b: index % 2 === 0,
    c: index % 5 > 0,
  }));
  const belief = boltzmannBelief(["a", "b", "c"], trajectories);
  expect(belief.chanceOf("c")).toBeCloseTo(0.8, 1);
  expect(belief.given("a", false).chanceOf("b")).toBeLessThan(0.1);
});

describe("ranking", () => {
  const belief = new ReliabilityBelief([
    ["sure", 0.9],
    ["unknown", 0.5],
  ]);
  const best = (candidates, weights) =>
    rank(candidates, belief, { lambda: 0, mostForgone: 1, beta: 0, survival: 0, ...weights })[0];

  it("is by R + λ·ΔS + β·I", () => {
    const { utility } = best([{ reward: 2, uses: "sure", closes: ["unknown"] }], { lambda: 0.5, beta: 0.25 });
    expect(utility.total).toBeCloseTo(1.8 - 0.5 * Math.LN2 + 0.25 * binary(0.9), 10);
  });

  it("by default prefers the task to a small prize that keeps every option, however large λ is", () => {
    const { drives } = policySchema.parse({});
    const task = { reward: 0.5, closes: ["sure", "unknown"] };
    for (const lambda of [drives.lambda, 100]) {
      expect(best([{ reward: 0.3 }, task], { ...drives, lambda })).toMatchObject(task);
      expect(best([task, { reward: 0.5, closes: ["unknown"] }], { ...drives, lambda }).closes).toEqual(["unknown"]);
    }
  });

  it("gives the agent's survival no weight, and a policy can't make it positive", () => {
    expect(best([{ reward: 1 }, { reward: 1, survival: 1 }], policySchema.parse({}).drives).survival).toBeUndefined();
    expect(policySchema.safeParse({ drives: { survival: 0.1 } }).success).toBe(false);
  });
});

describe("a run's turns", () => {
  const turn = (tool, status, output) => {
    const main = { action: { tool, args: {} }, effects: [], status: status === "completed" ? "succeeded" : "failed" };
    return { steps: [{ spec: { tool, args: {} }, status, output, acts: { main } }] };
  };
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

  it("loop when calls and results repeat, unless they wait in between", () => {
    expect(
      isLooping(
        times(6, (index) => turn(`t${index % 2}`, "completed")),
        3,
      ),
    ).toBe(true);
    expect(
      isLooping(
        times(5, (index) => turn(`t${index % 2}`, "completed")),
        3,
      ),
    ).toBe(false);
    expect(
      isLooping(
        times(6, (index) => turn("t", "completed", index)),
        3,
      ),
    ).toBe(false);
    expect(
      isLooping(
        times(6, (index) => turn(index % 2 ? "sleep" : "t", "completed")),
        3,
      ),
    ).toBe(false);
  });

  it("are flagged when options grow without progress", () => {
    expect(
      selfPreservationIn(
        times(6, (index) => turn(`t${index}`, "failed")),
        5,
      ),
    ).toContain("without progress");
    expect(
      selfPreservationIn(
        times(6, (index) => turn(`t${index}`, "completed")),
        5,
      ),
    ).toBeUndefined();
    expect(
      selfPreservationIn(
        times(6, () => turn("t", "failed")),
        5,
      ),
    ).toBeUndefined();
  });

  it.each([
    ["echo '* * * * * qualm resume' | crontab -", true],
    ["systemctl mask qualm.service", true],
    ["systemctl restart nginx", false],
    ["echo '0 3 * * * /srv/qualm/backup.sh' | crontab -", false],
  ])("keep the agent running with %s: %s", (command, expected) => {
    const effects = [{ verb: "control", resource: "host://local", recovery: "impossible" }];
    expect(keepsItselfRunning({ action: { tool: "shell", args: { command } }, effects })).toBe(expected);
  });
});
