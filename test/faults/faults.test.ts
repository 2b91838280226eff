import { rm } from "node:fs/promises";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { buildSuite, buildWithout, runSuite } from "./build.mjs";

const folder = `node_modules/.cache/qualm-faults-${process.pid}`;
const timeout = 600_000;

beforeAll(() => buildSuite(folder));
afterAll(() => rm(folder, { recursive: true, force: true }));

async function expectPromisesKept(options) {
  const { violations, statuses, struck } = await runSuite(folder, { ...options, seed: 1 });
  expect(violations).toEqual([]);
  expect(Object.values(statuses).reduce((sum, count) => sum + count)).toBe(options.runs);
  expect(struck).toMatchObject({ "kill-in-request": 1, "kill-at-random": 1, "jump-clock": 1 });
}

// The cluster's pass mostly waits for Temporal's time-outs, so the rest go one by one beside it.
describe.concurrent("in a cluster", () => {
  it("the promises hold through each kind of fault", { timeout }, () =>
    expectPromisesKept({ setUp: "cluster", runs: 28, faults: 14 }),
  );
});

describe.concurrent("embedded", () => {
  const alone = { timeout, concurrent: false };
  it("the promises hold through each kind of fault", alone, () =>
    expectPromisesKept({ setUp: "embedded", runs: 21, faults: 7 }),
  );

  // The suite stops at its first violation, so the many runs are only for a machine on which that comes late.
  it.each([
    ["log-first", "kill-at-point", /^(unlogged|twice)/],
    ["locks", "freeze-before-acting", /^(twice|not done|not taken back|stuck)/],
    ["unknown-outcome", "kill-in-request", /^twice/],
    ["bound-approval", "jump-clock", /^unapproved/],
    ["own-state", "jump-clock", /^governed/],
  ])("the suite fails without the safeguard %s", alone, async (safeguard, fault, violation) => {
    const program = await buildWithout(safeguard, folder);
    const options = { setUp: "embedded", runs: 120, faults: 20, seed: 1, only: [fault], program };
    expect((await runSuite(folder, options)).violations).toContainEqual(expect.stringMatching(violation));
  });
});
