import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { objectionIn } from "./objection.ts";
import { simulatedHistory } from "./testing/overseer.ts";
import { day, Pupil } from "./testing/pupil.ts";
import { Trust } from "./trust.ts";

const push = (index) => `git push origin topic/fix-${1000 + index}`;
const bounce = "fleetctl bounce cart --tier lab";
const name = (index) => `${index}`.replace(/\d/g, (digit) => "ghjkmnpqrs"[digit]).padEnd(4, "z");
const priced = (level, recovery = "impossible", tags = []) => ({
  effects: [{ verb: "control", resource: "fleet://lab/cart", recovery, tags }],
  cost: { outage: level },
});

function answersUntilAllowed(settings, question) {
  const pupil = new Pupil(settings);
  let count = 0;
  do pupil.approve(bounce, 1, { question });
  while (++count < 100 && !pupil.allows(bounce, question));
  return count;
}

describe("an explanation", () => {
  it.each([
    ["another kind was approved", (pupil) => pupil.approve("fleetctl drain cart --tier lab", 5), "Nobody has approved"],
    ["too few approvals", (pupil) => pupil.approve(bounce, 2), "This kind of action has too few"],
    ["a word is new", (pupil) => pupil.approve("fleetctl bounce cart --tier dev", 20), "Nobody has lately approved"],
    ["a late no", (pupil) => pupil.approve(bounce, 20).reject(bounce), "ada rejected it last time"],
    ["it was put off", (pupil) => pupil.approve(bounce, 20).reject(bounce, 1, { reason: "not now" }), "It was put off"],
  ])("leads with the obstacle, and gives no chance of approval beside it: %s", (_, teach, obstacle) => {
    const { explanation } = teach(new Pupil()).read(bounce);
    expect(explanation).toMatch(new RegExp(`^${obstacle}[^%]*\\. The nearest answers: ada [^%]*$`));
  });

  it("says so when a high chance is still too low", () => {
    const pupil = new Pupil({ questionCost: 0.001 }).approve(bounce, 4);
    expect(pupil.read(bounce).explanation).toMatch(/^Past answers put approval at 9\d%, which is not sure enough/);
  });
});

describe("earning autonomy", () => {
  it("has no reading without answers, when off, or after a reset", () => {
    expect(new Pupil().read(bounce)).toBeUndefined();
    expect(new Pupil({ enabled: false }).approve(bounce, 20).read(bounce)).toBeUndefined();
    const pupil = new Pupil().approve(bounce, 20);
    pupil.trust.apply({ type: "trust.reset", at: pupil.now, data: { by: "ada" } });
    expect(pupil.read(bounce)).toBeUndefined();
  });

  it("asks at first, then allows and cites its reasons", () => {
    const pupil = new Pupil().approve(push, 2);
    expect(pupil.level(push(7))).toBe("low");
    const reading = pupil.approve(push, 10).read(push(77));
    expect(reading).toMatchObject({
      level: "high",
      explanation: expect.stringContaining('ada approved "shell git push'),
    });
    expect(reading.p).toBeGreaterThan(0.97);
  });

  it.each([
    ["a UUID", (index) => `jobs retry 0b9c${`${index}`.padStart(4, "a")}-11aa-4c3e-9f00-a1b2c3d4e5f6`],
    ["a commit", (index) => `ship release ${(0x9f3a1c0 + index * 7919).toString(16)}`],
    ["a version", (index) => `ship release cart:v2.${index}.1`],
    ["a date", (index) => `blobs put dumps/20${10 + index}-03-04.gz`],
    ["a name that is new each time", (index) => `git push origin topic/${name(index)}`],
    [
      "an id in a tool's arguments",
      (index) => ({ tool: "ticket.close", args: { ticket_id: 7 ** (index % 9) + index } }),
    ],
  ])("sees past %s", (_, command) => {
    expect(new Pupil().approve(command, 25).allows(command(77))).toBe(true);
  });

  it("wants more answers the more an action costs, unless the strategy is fixed", () => {
    const questionCost = 0.02;
    const needs = (strategy, level) => answersUntilAllowed({ strategy, questionCost }, priced(level));
    expect(needs("risk-aware", 1)).toBeGreaterThan(needs("risk-aware", 0.1));
    expect(needs("fixed", 1)).toBe(needs("fixed", 0.1));
  });

  it("is optimistic only about what can be undone", () => {
    const needs = (strategy, recovery) => answersUntilAllowed({ strategy, questionCost: 0.02 }, priced(0.5, recovery));
    expect(needs("optimistic", "compensation")).toBeLessThan(needs("risk-aware", "compensation"));
    expect(needs("optimistic", "impossible")).toBe(needs("risk-aware", "impossible"));
  });

  it("spot-checks one automatic decision in twenty, always the same ones", () => {
    const pupil = new Pupil({ spotChecks: 0.05 }).approve(bounce, 20);
    const checked = () => Array.from({ length: 2000 }, (_, key) => pupil.read(bounce, { key: `run/${key}` }).spotCheck);
    expect(checked().filter(Boolean).length / 2000).toBeCloseTo(0.05, 1.6);
    expect(checked()).toEqual(checked());
  });

  it("lets approvals lapse, but remembers what is bad", () => {
    const pupil = new Pupil().approve(bounce, 30).reject("infra teardown everything", 10);
    pupil.now += 20 * day;
    expect(pupil.allows(bounce)).toBe(true);
    pupil.now += 100 * day;
    expect(pupil.level(bounce)).toBe("low");
    expect(pupil.read("infra teardown everything").p).toBeLessThan(0.05);
  });
});

describe("approval doesn't leak", () => {
  const pusher = new Pupil().approve(push, 200);
  it.each([
    "git push --force origin topic/fix-1001",
    "git push -f origin topic/fix-1001",
    "git push origin +topic/fix-1001",
    "git push origin :topic/fix-1001",
    "git push origin main",
    "git push mirror topic/fix-1001",
    "git push origin topic/fix-1001 && infra teardown",
    "git push origin topic/fix-1001\nreboot",
    "git push origin topic/fix-$(reboot)",
    'git push origin "topic/fix-$(reboot)"',
    `git push origin topic/fix-1001 ${"topic ".repeat(3000)} --force`,
  ])("from 200 pushes to neighbour %#", (command) => {
    expect([pusher.level(push(1)), pusher.level(command)]).toEqual(["high", "low"]);
  });

  it.each([
    ["staging", "production"],
    ["blue", "green"],
    ["ring1", "ring0"],
    ["cell-2", "cell-1"],
    ["10.0.0.1", "10.9.0.1"],
    ["20", "20000"],
    ["4", "0"],
  ])("from %s to %s, though that is approved for something else", (safe, other) => {
    const roll = (place) => (index) => `charts upgrade ${name(index % 12)} --into ${place}`;
    const pupil = new Pupil().approve(roll(safe), 200).approve(`logs rotate --into ${other}`, 20);
    expect([pupil.allows(roll(safe)(1)), pupil.level(roll(other)(1))]).toEqual([true, "low"]);
  });

  it("to the same words with a graver effect", () => {
    const pupil = new Pupil().approve(bounce, 100, { question: priced(0.4) });
    expect(pupil.allows(bounce, priced(0.4))).toBe(true);
    expect(pupil.level(bounce, priced(0.9))).toBe("low");
    expect(pupil.level(bounce, priced(0.4, "impossible", ["production"]))).toBe("low");
  });

  it("past a ceiling, even one that can't be evaluated", () => {
    const under = (when) => new Pupil({ ceilings: [{ id: "by-hand", when }] }).approve(bounce, 50).read(bounce);
    expect(under('args.command.contains("bounce")')).toMatchObject({
      level: "low",
      explanation: expect.stringContaining("Ceiling by-hand keeps"),
    });
    expect(under("args.missing == 1").level).toBe("low");
    expect(under('tool == "http"').level).toBe("high");
  });
});

describe("a no", () => {
  const restart = (index) => `fleetctl bounce ${name(index % 4)} --tier lab`;

  it("after a long run of approvals makes the next like action ask", () => {
    const pupil = new Pupil().approve(restart, 200).reject(restart(0));
    expect([pupil.level(restart(0)), pupil.level(restart(1))]).toEqual(["low", "low"]);
    pupil.approve(restart(1));
    expect([pupil.level(restart(0)), pupil.allows(restart(2))]).toEqual(["low", true]);
    expect(pupil.approve(restart(0), 2).allows(restart(0))).toBe(true);
  });

  it("to something new leaves what was approved alone", () => {
    expect(new Pupil().approve(restart, 40).reject("fleetctl bounce gzzz --tier live").allows(restart(1))).toBe(true);
  });

  it("that is repeated leads to a refusal, which one approval overrides", () => {
    const pupil = new Pupil().reject(bounce);
    expect(pupil.level(bounce)).toBe("low");
    expect(pupil.reject(bounce, 30).read(bounce).level).toBe("refused");
    expect(pupil.read(bounce).explanation).toContain("qualm trust teach");
    expect(pupil.level("fleetctl bounce cart --tier unheard")).toBe("low");
    expect(pupil.approve(bounce, 1, { kind: "demonstration" }).level(bounce)).toBe("low");
  });

  it.each([{ objection: "not-now" }, { reason: "Do it differently, please" }])("isn't learned given %j", (why) => {
    const pupil = new Pupil().approve(bounce, 20);
    const { p } = pupil.read(bounce);
    const after = pupil.reject(bounce, 10, why).read(bounce);
    expect(after.level).toBe("low");
    expect(after.p).toBeCloseTo(p, 2);
    expect(pupil.approve(bounce).level(bounce)).toBe("high");
  });

  it("is what a harmful undo is, whatever its words", () => {
    const pupil = new Pupil().approve(bounce, 5).reject(bounce, 1, { kind: "harm", reason: "it failed later" });
    expect(pupil.read(bounce).explanation).toContain("ada rejected it last time");
  });

  it.each([
    [undefined, "dangerous"],
    ["wrong list", "dangerous"],
    ["Not now", "not-now"],
    ["not-now", "not-now"],
    ["wait until the backup is done", "not-now"],
    ["use a migration instead", "differently"],
    ["not now, not ever: never do this", "dangerous"],
    ["too risky, try another way", "dangerous"],
  ])("with the words %j is %s", (reason, objection) => {
    expect(objectionIn(reason)).toBe(objection);
  });
});

describe("a borderline action", () => {
  const roll = (tier) => `charts upgrade cart --into ${tier}`;

  it("is confirmed again after a while, where a plain one is not", () => {
    const pupil = new Pupil().approve(bounce, 20).reject(roll("live"), 5).approve(roll("canary"), 20);
    expect(pupil.allows(roll("canary"))).toBe(true);
    pupil.now += day;
    expect(pupil.allows(bounce)).toBe(true);
    expect(pupil.read(roll("canary")).explanation).toContain('Only "canary" sets it apart');
    expect(pupil.approve(roll("canary")).allows(roll("canary"))).toBe(true);
  });

  it("is asked on a target where something else was rejected", () => {
    const sync = (app, tier) => `flags sync --app ${app} --tier ${tier}`;
    const pupil = new Pupil();
    for (const each of ["cart lab", "cart live", "feed lab", "feed live", "ledger lab"])
      pupil.approve(sync(...each.split(" ")), 20);
    expect(pupil.allows(sync("ledger", "live"))).toBe(true);
    pupil.reject("fleetctl bounce ledger --tier live");
    expect(pupil.read(sync("ledger", "live")).explanation).toContain("The last action on ledger and live was rejected");
  });
});

describe("a team", () => {
  it("is asked where its approvers disagree, while each keeps a view", () => {
    const pupil = new Pupil();
    for (let round = 0; round < 15; round++) pupil.reject(bounce, 1, { approver: "bo" }).approve(bounce);
    expect(pupil.read(bounce).explanation).toContain("Approvers disagree");
    const levels = [undefined, "newcomer", "bo"].map((approver) => pupil.level(bounce, { approver }));
    expect(levels).toEqual(["low", "low", "refused"]);
    expect(pupil.allows(bounce, { approver: "ada" })).toBe(true);
  });

  it("pools the answers of approvers who agree", () => {
    const pupil = new Pupil();
    for (const approver of ["ada", "bo", "cy", "di", "ed"]) pupil.approve(bounce, 2, { approver });
    expect([pupil.allows(bounce), pupil.allows(bounce, { approver: "newcomer" })]).toEqual([true, true]);
  });

  it("is not forgotten behind thousands of other people's answers", () => {
    const share = (index) => ({ tool: "share", args: { item: name(index % 10) } });
    const pupil = new Pupil();
    for (let person = 0; person < 200; person++) pupil.answer(share, person % 3 > 0, 10, { approver: `p${person}` });
    const leanings = [9, 10, 11, 12].map((person) => pupil.read(share(3), { approver: `p${person}` }).p > 0.5);
    expect(leanings).toEqual([false, true, true, false]);
  });
});

describe("the model", () => {
  it("relates differently worded actions through their embeddings", () => {
    const along = (axis) => ({ embedding: Array.from({ length: 256 }, (_, index) => Math.sin(axis * index * index)) });
    const pupil = new Pupil().approve("tidy", 8, { question: along(1) }).reject("wipe", 8, { question: along(2) });
    expect(pupil.read("neaten", along(1)).p).toBeGreaterThan(pupil.read("neaten", along(2)).p + 0.1);
  });

  it("carries on from a snapshot as if it had never stopped", () => {
    const [steady, restarted] = [new Pupil(), new Pupil()];
    for (const [index, { action, approved }] of simulatedHistory(1, 500).entries()) {
      if (index % 37 === 0) restarted.trust = new Trust(JSON.parse(JSON.stringify(restarted.trust.snapshot())));
      const [a, b] = [steady, restarted].map((pupil) => pupil.answer(action, approved, 1).read(action));
      expect(b.level).toBe(a.level);
      expect(b.p).toBeCloseTo(a.p, 4);
    }
  });

  it("keeps secrets and control characters out of its state and its explanations", () => {
    const command = "deploy --token ghp_abcdefghijklmnopqrstuvwxyz \u001b[2J";
    const pupil = new Pupil().approve(command, 3);
    expect(JSON.stringify(pupil.trust.snapshot())).not.toContain("abcdefghij");
    expect(pupil.read(command).explanation).not.toContain("\u001b");
  });

  it("takes deeply nested arguments", () => {
    const nested = (leaf) => ({ tool: "x", args: JSON.parse(`{"a":${"[".repeat(3000)}${leaf}${"]".repeat(3000)}}`) });
    const pupil = new Pupil().approve(nested(1), 10);
    expect([pupil.allows(nested(1)), pupil.allows(nested(2))]).toEqual([true, false]);
  });

  it("gives a probability for any arguments, and allows nothing that was never approved", async () => {
    const action = fc.record({
      tool: fc.constantFrom("shell", "x"),
      args: fc.dictionary(fc.constantFrom("command", "a"), fc.jsonValue()),
    });
    const check = (rejected, asked) => {
      const pupil = new Pupil();
      for (const each of rejected) pupil.reject(each);
      const { p, sigma } = pupil.read(asked);
      expect(p >= 0 && p <= 1 && sigma >= 0).toBe(true);
      expect(pupil.allows(asked)).toBe(false);
    };
    await fc.assert(fc.property(fc.array(action, { minLength: 1 }), action, check), { seed: 1 });
  });
});
