import { describe, expect, it } from "vitest";
import { resetAffect } from "./operator.ts";
import { noveltyBonus, observationOf, shapedReward } from "./reward.ts";
import { Fleet, file, hour, post, reading, restart, second, times } from "./testing/fleet.ts";

const feelings = (fleet: Fleet, agent = "ann") => fleet.mood.feelingsOf(agent, fleet.now, fleet.policy);
const calm = { fear: {}, frustration: 0, regret: 0, curiosity: 1 };

function denied(count: number, effect = file("delete", "data"), more = {}) {
  const fleet = new Fleet();
  times(count, () => fleet.end(fleet.attempt("ann", effect, more), "denied"));
  return fleet;
}

describe("fear", () => {
  it("follows E ← min(cap, γ·E + λ·stimulus), by dimension", () => {
    expect([1, 2, 3, 9].map((count) => feelings(denied(count)).fear)).toEqual(
      [0.5, 0.95, 1.355, 2].map((data) => ({ data })),
    );
    expect(feelings(denied(1, restart("web"))).fear).toEqual({ outage: 0.5 });
  });

  it("is scaled by temperament", () => {
    const fleet = denied(1, undefined, { temperament: { sensitivity: 2, patience: 2 } });
    expect(feelings(fleet)).toMatchObject({ fear: { data: 1 }, frustration: 0.125 });
  });

  it("makes a costly change ask, but never a captured write or a read", () => {
    const fleet = denied(30, post("https://api.test/a"));
    times(30, () => fleet.end(fleet.attempt("ann", file("delete", "data")), "denied"));
    times(9, () => fleet.end(fleet.attempt("ann", [file("delete", "data"), post("https://api.test/a")]), "denied"));
    const costly = { ...post("https://other.test/"), harm: { messages: 0.6 } };
    expect([costly, file("modify", "a.txt"), reading].map((effect) => fleet.verdict("ann", effect))).toEqual([
      "ask",
      "protect",
      "allow",
    ]);
    expect(fleet.verdict("bob", costly)).toBe("protect");
  });

  it("halves in an hour", () => {
    const fleet = denied(1);
    fleet.now += hour;
    expect(feelings(fleet).fear).toEqual({ data: 0.25 });
  });

  it("heals from the cap within 15 safe actions, after which they log nothing", () => {
    const fleet = denied(20);
    times(100, () => fleet.run(fleet.attempt("ann", file("modify", "a.txt"))));
    expect(feelings(fleet)).toEqual(calm);
    expect(fleet.log.length).toBeLessThanOrEqual(20 + 15);
  });

  it("never builds up to a question from repeating the costliest unattended change", () => {
    const fleet = new Fleet();
    const starts = times(500, (index) => {
      fleet.now += 5 * second;
      return fleet.run(fleet.attempt("ann", { ...post(`https://api.test/${index}`), harm: { messages: 0.89 } }));
    });
    expect(new Set(starts)).toEqual(new Set(["go"]));
  });

  it("isn't raised by an approved change that went well", () => {
    const fleet = new Fleet();
    fleet.end(fleet.attempt("ann", { ...post("https://api.test/"), recovery: "impossible" }), "succeeded", {
      approved: true,
    });
    expect(feelings(fleet)).toEqual(calm);
  });

  it("is felt once for a run whose every step is reported as harmful", () => {
    const fleet = new Fleet();
    times(50, (step) =>
      fleet.end(fleet.attempt("ann", file("delete", `${step}`), { run: "r", step: `${step}` }), "harmed", {
        by: "sam",
      }),
    );
    expect(feelings(fleet)).toMatchObject({ fear: { data: 0.5 }, regret: 0.5 });
    expect(fleet.openBreakers()).toEqual([]);
  });

  it("is reset by an operator or in a sandbox", () => {
    const [reset, sandboxed] = [denied(3), denied(3)];
    reset.append(resetAffect("ann", "sam"));
    sandboxed.run(sandboxed.attempt("ann", file("delete", "notes"), { sandbox: true }), "harmed");
    expect([feelings(reset), feelings(sandboxed)]).toEqual([calm, calm]);
    expect(sandboxed.mood.scars(sandboxed.now, sandboxed.policy)).toEqual([]);
  });

  it("holds in a sandbox for what reaches outside it", () => {
    const fleet = new Fleet();
    fleet.end(fleet.attempt("ann", restart("web")), "harmed");
    expect(fleet.verdict("bob", restart("web"), { sandbox: true })).toBe("ask");
  });
});

describe("empathy", () => {
  const heard = (fleet: Fleet, effect = file("delete", "data"), more = {}) =>
    fleet.mood.read(fleet.attempt("bob", effect, more), fleet.now, fleet.policy).affect?.fear;

  it("is κ · similarity · stimulus", () => {
    const fleet = denied(1);
    expect(["data", "data/x", "other"].map((path) => heard(fleet, file("delete", path)))).toEqual([
      { data: 0.5 },
      { data: 0.45 },
      undefined,
    ]);
    expect(heard(fleet, undefined, { temperament: { empathy: 0.5 } })).toEqual({ data: 0.25 });
  });

  it("is capped for each source, and adds up over sources", () => {
    const fleet = denied(500);
    expect(heard(fleet)).toEqual({ data: 0.5 });
    fleet.end(fleet.attempt("cat", file("delete", "data")), "denied");
    expect(heard(fleet)).toEqual({ data: 1 });
  });

  it("is never passed on", () => {
    const fleet = denied(1);
    fleet.run(fleet.attempt("bob", file("delete", "data")));
    expect([fleet.log.length, feelings(fleet, "bob")]).toEqual([1, calm]);
  });
});

describe("hand-over", () => {
  it("goes from a frustrated agent to the calmest peer", () => {
    const fleet = new Fleet();
    const fail = (agent: string) => fleet.end(fleet.attempt(agent, reading), "failed");
    const peer = (...candidates: string[]) => fleet.mood.calmerPeer("ann", candidates, fleet.now, fleet.policy);
    for (const agent of ["ann", "ann", "bob", "cat", "cat"]) fail(agent);
    expect(peer("dan")).toBeUndefined();
    fail("ann");
    expect([peer("bob", "cat", "dan"), peer("cat", "bob"), peer("ann", "cat")]).toEqual(["dan", "bob", undefined]);
  });
});

describe("a learner", () => {
  it("gets fear as a cost and as an input", () => {
    const fleet = denied(1);
    expect(shapedReward(2, feelings(fleet), fleet.policy.affect)).toBe(1.5);
    expect(observationOf(feelings(fleet))).toEqual([0.5, 0, 0, 0, 0, 0.25, 0, 0.5714]);
  });

  it("is paid for novelty in reads and sandboxes only", () => {
    const fleet = new Fleet();
    const write = file("modify", "a");
    const attempts = [
      fleet.attempt("ann", reading),
      fleet.attempt("ann", write, { sandbox: true }),
      fleet.attempt("ann", write),
    ];
    expect(attempts.map((attempt) => noveltyBonus(attempt, 3, calm))).toEqual([0.5, 0.5, 0]);
  });
});
