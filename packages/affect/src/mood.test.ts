import { decide, verdicts } from "@qualm/core";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Mood } from "./mood.ts";
import { confined, Fleet, file, minute, post, reading, restart, times } from "./testing/fleet.ts";

const effects = [
  reading,
  confined,
  file("delete", "a"),
  file("modify", "a/b"),
  restart("web"),
  post("https://api.test/"),
];
const moves = fc.array(
  fc.record({
    agent: fc.constantFrom("ann", "bob", "cat", "__proto__"),
    effect: fc.constantFrom(...effects),
    verified: fc.boolean(),
    outcome: fc.constantFrom("succeeded", "failed", "failed", "denied", "rejected", "harmed", "exhausted", undefined),
    laterMs: fc.constantFrom(0, 0, 100, -100, 11 * minute),
  }),
  { maxLength: 80, size: "max" },
);
type Moves = typeof moves extends fc.Arbitrary<infer Value> ? Value : never;

async function forAllHistories(check: (fleet: Fleet) => void) {
  const play = (history: Moves) => {
    const fleet = new Fleet();
    for (const { agent, effect, verified, outcome, laterMs } of history) {
      fleet.now += laterMs;
      const attempt = fleet.attempt(agent, effect, { verified });
      // A bid is settled at once: no step is left to claim for ever.
      expect(fleet.startTogether([attempt])).not.toEqual(["claim"]);
      if (outcome) fleet.end(attempt, outcome);
    }
    check(fleet);
  };
  await fc.assert(fc.property(moves, play), { seed: 4, numRuns: 100 });
}

describe("the mood", () => {
  it("is the same from a snapshot taken at any point as from the whole log", async () => {
    await forAllHistories(({ log, policy, mood }) => {
      let restored = new Mood();
      for (const event of log) {
        const snapshot = restored.snapshot();
        const text = JSON.stringify(snapshot);
        restored.apply(event, policy);
        expect(JSON.stringify(snapshot)).toBe(text);
        restored = new Mood(JSON.parse(text));
        restored.apply(event, policy);
      }
      expect(restored.snapshot()).toEqual(mood.snapshot());
    });
  });

  it("only tightens, up to ask, and never for a read", async () => {
    await forAllHistories((fleet) => {
      for (const effect of effects) {
        const { agent, action } = fleet.attempt("ann", effect);
        const unmoved = decide({ agent, action, effects: [effect] }, fleet.policy).verdict;
        expect(effect === reading ? ["allow"] : verdicts.slice(verdicts.indexOf(unmoved), -1)).toContain(
          fleet.verdict("ann", effect),
        );
      }
    });
  });

  it("stops growing", () => {
    const fleet = new Fleet();
    const sizeAfter = (round: number) => {
      times(2500, (index) => {
        fleet.now += 1000;
        const attempt = fleet.attempt(`agent-${index % 20}`, post(`https://host-${round}-${index}.test/`));
        fleet.startTogether([attempt]);
        fleet.end(attempt, index % 2 ? "succeeded" : "rejected");
      });
      return JSON.stringify(fleet.mood.snapshot()).length;
    };
    expect(sizeAfter(1) * 1.05).toBeGreaterThan(sizeAfter(2));
  });
});
