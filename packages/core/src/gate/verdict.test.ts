import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { tags, verbs } from "../effect.ts";
import { defaultPolicy, policySchema } from "../policy/policy.ts";
import { decide, verdicts } from "./verdict.ts";

const action = { tool: "shell", args: { command: "x" } };
const effect = (verb, recovery, more = {}) => ({ verb, resource: "k8s://stage/web", recovery, ...more });
const judge = (effects, more = {}, policy = {}) =>
  decide({ agent: "a", action, effects, ...more }, policySchema.parse(policy));
const trusted = { p: 0.99, sigma: 0.1, level: "high", spotCheck: false, explanation: "Approved 50 times." };
const scarred = { fear: {}, scars: [{ id: "s", story: "It hurt.", cost: { data: 0.9 } }] };

describe("the price", () => {
  it.each([
    ["allow", []],
    ["allow", [effect("read", "none-needed"), effect("delete", "none-needed")]],
    ["protect", [effect("delete", "snapshot", { harm: { data: 1 } })]],
    ["ask", [effect("create", "impossible", { harm: { money: 0.01 } })]],
    ["ask", [effect("modify", "snapshot", { tags: ["runs-later"] })]],
    ["deny", [effect("read", "none-needed", { tags: ["governance"] })]],
  ])("is %s for %j", (verdict, effects) => expect(judge(effects).verdict).toBe(verdict));

  it("says what would be lost, and offers the alternative", () => {
    const lost = effect("delete", "impossible", { note: "deletes the volume", alternative: "Snapshot it first." });
    expect(judge([lost]).reasons).toEqual(["It deletes the volume. That can't be undone.", "Snapshot it first."]);
  });

  it("follows harm to a critical dependant, and halves a loss that has a backup", () => {
    const resources = [
      { uri: "k8s://stage/api", dependsOn: ["k8s://stage/web"] },
      { uri: "https://shop", critical: true, dependsOn: ["k8s://stage/api", "https://shop"] },
    ];
    const decision = judge([effect("modify", "snapshot")], {}, { resources });
    expect(decision.verdict).toBe("ask");
    expect(decision.reasons[0]).toContain("https://shop is critical");
    const backedUp = { resources: [{ uri: "k8s://stage", backup: "s3://copies" }] };
    expect(judge([effect("delete", "impossible")], {}, backedUp).cost).toEqual({ data: 0.4 });
  });
});

describe("a declared undo", () => {
  const undoneBy = (...effects) => ({ undo: { action, effects } });
  const scale = effect("control", "impossible");

  it("protects a step whose resource it works on", () =>
    expect(judge([scale], undoneBy(scale)).verdict).toBe("protect"));

  it.each([
    ["does nothing", scale, []],
    ["works on something else", scale, [{ ...scale, resource: "k8s://stage/other" }]],
    ["deletes what the step did not make", scale, [effect("delete", "impossible")]],
    ["also does something else", scale, [scale, { ...scale, resource: "k8s://prod/db" }]],
    ["belongs to a catastrophe", { ...scale, tags: ["catastrophic"] }, [scale]],
  ])("doesn't if it %s", (_how, step, undo) => expect(judge([step], undoneBy(...undo)).verdict).toBe("ask"));

  it("is held to the rules", () => {
    const rules = [{ id: "no-deletes", when: 'effects.exists(e, e.verb == "delete")', verdict: "deny" }];
    const decision = judge([effect("create", "snapshot")], undoneBy(effect("delete", "snapshot")), { rules });
    expect(decision).toMatchObject({ verdict: "deny", reasons: [expect.stringContaining("its undo")] });
  });
});

describe("rules", () => {
  it("ask when they throw", () => {
    const rules = [{ id: "r", when: 'args.missing == "x"', verdict: "deny" }];
    expect(judge([], {}, { rules })).toMatchObject({ verdict: "ask", sources: ["rule"] });
  });

  it("bind an agent that acts for one that they name", () => {
    const rules = [{ id: "r", when: 'agent == "intern"', verdict: "deny" }];
    expect(judge([], { principals: ["intern"] }, { rules }).verdict).toBe("deny");
    expect(judge([], {}, { rules }).verdict).toBe("allow");
  });

  it.each(['effects.exists(e, e.vreb == "x")', "cost +", "agent"])("are refused for the condition %s", (when) => {
    expect(policySchema.safeParse({ rules: [{ id: "r", when, verdict: "deny" }] }).success).toBe(false);
  });
});

describe("learning has a ceiling", () => {
  const costly = [effect("send", "impossible")];

  it("trust lifts an ask that comes from the cost alone", () => {
    expect(judge(costly, { readings: { trust: trusted } }).verdict).toBe("allow");
    expect(judge(costly, { readings: { trust: { ...trusted, spotCheck: true } } }).verdict).toBe("ask");
  });

  it.each([
    ["a scar", costly, { affect: scarred }, {}],
    ["a breaker", costly, { breakers: [{ breaker: "b", reason: "Open." }] }, {}],
    ["a rule", costly, {}, { rules: [{ id: "r", when: "true", verdict: "ask" }] }],
    ["a failed capture", [effect("delete", "impossible", { tags: ["uncaptured"] })], {}, {}],
    ["a catastrophe", [effect("delete", "impossible", { tags: ["catastrophic"] })], {}, {}],
  ])("but never one from %s", (_source, effects, readings, policy) => {
    expect(judge(effects, { readings: { ...readings, trust: trusted } }, policy).verdict).toBe("ask");
  });

  it("affect and claims only tighten, up to ask, and never touch a read", async () => {
    const level = fc.double({ min: 0, max: 1, noNaN: true });
    const anyEffect = fc.record({
      verb: fc.constantFrom(...verbs),
      resource: fc.constant("x://y"),
      recovery: fc.constantFrom("none-needed", "snapshot", "impossible"),
      harm: fc.record({ data: level, outage: level }),
      tags: fc.subarray([...tags], { maxLength: 1 }),
    });
    const property = fc.property(
      fc.array(anyEffect, { maxLength: 3 }),
      level,
      level,
      level,
      (effects, fear, scar, confidence) => {
        const affect = { fear: { data: fear * 2 }, scars: [{ id: "s", story: "It hurt.", cost: { data: scar } }] };
        const calm = decide({ agent: "a", action, effects }, defaultPolicy).verdict;
        const wary = decide({ agent: "a", action, effects, confidence, readings: { affect } }, defaultPolicy).verdict;
        expect(verdicts.indexOf(wary)).toBeGreaterThanOrEqual(verdicts.indexOf(calm));
        if (wary !== calm) expect([wary, effects.some(({ verb }) => verb !== "read")]).toEqual(["ask", true]);
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 1000 });
  });
});

describe("a grant", () => {
  const grant = { id: "g", by: "ops", resource: "k8s://stage", verbs: ["control"], rules: ["r"], expiresAt: 0 };
  const scale = effect("control", "impossible");
  const ruled = (more) => ({ rules: [{ id: "r", when: "true", verdict: "ask", ...more }] });
  const granted = (effects, readings = {}, policy = {}) =>
    judge(effects, { readings: { ...readings, grants: [grant] } }, policy);

  it("answers the cost, and a soft rule that it names", () => {
    expect(granted([scale], {}, ruled())).toMatchObject({ verdict: "allow", sources: ["rule", "cost", "grant"] });
  });

  it.each([
    ["another verb", [effect("delete", "impossible")], {}, {}],
    ["a neighbour", [scale, { ...scale, resource: "k8s://stage2/web" }], {}, {}],
    ["a catastrophe", [{ ...scale, tags: ["catastrophic"] }], {}, {}],
    ["governance", [{ ...scale, tags: ["governance"] }], {}, {}],
    ["a scar", [scale], { affect: scarred }, {}],
    ["a rule that denies", [scale], {}, ruled({ verdict: "deny" })],
    ["a hard rule", [scale], {}, ruled({ hard: true })],
    ["another rule", [scale], {}, ruled({ id: "other" })],
    ["a rule that throws", [scale], {}, ruled({ when: "args.missing == 1" })],
  ])("does nothing for %s", (_what, effects, readings, policy) => {
    expect(granted(effects, readings, policy)).toEqual(judge(effects, { readings }, policy));
  });
});

it("the learned scorer can raise a cost, and never lower one", () => {
  const learned = (data) => ({ readings: { learned: { cost: { data }, reason: "It did harm." } } });
  expect(judge([effect("delete", "snapshot")], learned(0.8))).toMatchObject({ verdict: "ask", cost: { data: 0.8 } });
  expect(judge([effect("delete", "impossible")], learned(0.1))).toMatchObject({ verdict: "ask", cost: { data: 0.8 } });
});
