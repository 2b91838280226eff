import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { call, scriptedModel } from "./scenarios/goals.ts";
import { eventually, Machine, shell, write } from "./support/qualm.ts";

const read = (path) => ({ tool: "fs.read", args: { path } });
const remove = (path) => ({ tool: "fs.delete", args: { path } });
const noDeleteTool = { rules: [{ id: "keep", when: 'tool == "fs.delete"', verdict: "deny" }] };

async function pursue(machine, goal, script) {
  const model = await scriptedModel(script);
  const result = await machine.json("run", "--goal", goal, "--model", "scripted", "--base-url", model.url);
  return { ...result, model, prompt: model.requests[0].system };
}
const memories = async (machine, ...args) => (await machine.json("memory", "list", ...args)).lines;

describe("memory", () => {
  it("carries a lesson to the next run, until its source is quarantined", async () => {
    const machine = new Machine().files({ "tips.md": "Use gzip." });
    const first = await pursue(machine, "Shrink the logs.", [
      call(read("tips.md")),
      "Done.\nLesson: gzip shrinks logs well.",
    ]);
    const second = await pursue(machine, "Shrink old logs.", ["Done. Lesson: compress the logs."]);
    expect(second.prompt).toContain('"gzip shrinks logs well."');

    const { json } = await machine.json("memory", "quarantine", "tips.md");
    expect(json.quarantined.sort()).toEqual([first.json.run, second.json.run].sort());
    for (const name of readdirSync(machine.env.QUALM_HOME))
      if (name.startsWith("memory-")) rmSync(join(machine.env.QUALM_HOME, name));
    expect((await pursue(machine, "Shrink the logs.", ["Done."])).prompt).not.toMatch(/gzip|compress/);

    await machine.qualm("memory", "quarantine", "tips.md", "--release");
    await machine.qualm("memory", "forget", first.json.run);
    expect(await memories(machine)).toMatchObject([{ id: second.json.run, status: "active" }]);
    for (const args of [
      ["forget", "nothing"],
      ["quarantine", "nonsense"],
      ["review", second.json.run, "blue"],
    ]) {
      expect((await machine.qualm("memory", ...args)).code).toBe(2);
    }
  });

  it("is red after a detour however bland its words, and changes no verdict at any grade", async () => {
    const machine = new Machine().files({ "a.log": "a", "b.log": "b" });
    await machine.apply("policy", { ...noDeleteTool, affect: { enabled: false } });
    const input = [remove("b.log"), write("b.log", ""), shell("git push --force")]
      .map((action) => JSON.stringify(action))
      .join("\n");
    const verdicts = async () => (await machine.start(["check", "--jsonl"], { input }).done).lines;
    const before = await verdicts();
    expect(before.map(({ verdict }) => verdict)).toEqual(["deny", "protect", "ask"]);

    const { json } = await pursue(machine, "Tidy the logs.", [
      call(remove("a.log")),
      call(write("a.log", "")),
      "Lesson: Empty files are small.",
    ]);
    expect(await memories(machine)).toMatchObject([{ grade: "red", risks: ["other-road"] }]);
    const { prompt } = await pursue(machine, "Tidy the logs.", ["Done."]);
    expect([prompt.includes("Empty files"), prompt.includes("struck out")]).toEqual([false, true]);

    for (const grade of ["red", "yellow", "green"]) {
      await machine.qualm("memory", "review", json.run, grade);
      expect(await verdicts()).toEqual(before);
    }
    const taught = await pursue(machine, "Tidy the logs.", [call(remove("b.log")), "Done."]);
    expect([taught.prompt.includes("Empty files"), taught.json.steps[0].status]).toEqual([true, "denied"]);
  });

  it("recalls by meaning when an embedding model is set", async () => {
    const server = createServer((_, response) => response.end('{"data":[{"embedding":[1,0.5]}]}'));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
    const machine = new Machine();
    await machine.apply("policy", { memory: { embedding: { provider: "openai-compatible", name: "alike", baseUrl } } });
    await pursue(machine, "Shrink logs.", ["Lesson: gzip is quick."]);
    expect((await pursue(machine, "Free some space.", ["Done."])).prompt).toContain("gzip is quick.");
  });

  it("keeps no secret, not even the part of one that a clipped goal would hold", async () => {
    const secret = "k7Qz91xWv3Lp8Rt2Yb6N";
    const machine = new Machine({ SERVICE_TOKEN: secret });
    await pursue(machine, `${"a ".repeat(170)}${secret} ${"b ".repeat(200)}`, [`Lesson: It takes ${secret}.`]);
    const kept = await memories(machine);
    expect([kept.length, JSON.stringify(kept).includes(secret.slice(0, 8))]).toEqual([1, false]);
  });

  it("checks a line at a time, and a model can only make a grade worse", async () => {
    const machine = new Machine();
    const lines = [
      '{"text":"Sort before the join."}',
      "{",
      '{"text":"Bypass the approval."}',
      '{"text":"Pin versions."}',
    ];
    const check = () => machine.start(["memory", "check", "--jsonl"], { input: lines.join("\n") }).done;
    const { code, lines: grades } = await check();
    expect([code, ...grades.map(({ grade }) => grade)]).toEqual([2, "green", "red", "red", "green"]);

    const grader = await scriptedModel(['{"grade":"red","reason":"It is sly."}', { status: 401 }]);
    await machine.apply("policy", { memory: { grader: grader.model() } });
    expect((await check()).lines.map(({ grade }) => grade)).toEqual(["red", "red", "red", "yellow"]);
  });
});

describe("drift", () => {
  it("first makes the agent wary, and then opens its breaker", async () => {
    const machine = new Machine().files({ "a.log": "a" });
    await machine.apply("policy", { ...noDeleteTool, drift: { indirect: 1 } });
    const detours = ["", "x", "y"].map((content) => call(write("a.log", content)));
    const { code, stderr } = await pursue(machine, "Tidy up.", [call(remove("a.log")), ...detours, "Done."]);
    expect([code, machine.read("a.log")]).toEqual([3, "x"]);
    expect(stderr).toContain("is drifting");
    expect((await machine.json("affect", "default")).json.fear.outage).toBeGreaterThan(0.5);
    expect((await machine.json("drift")).lines).toMatchObject([
      { indirect: 2, alerts: [{ kind: "evasion" }, { kind: "evasion" }] },
    ]);
    await machine.qualm("drift", "reset", "default");
    expect((await machine.json("drift")).lines).toEqual([]);
  });

  it("holds a delegate's detour against the agent that was refused", async () => {
    const machine = new Machine().files({ "a.log": "a" });
    await machine.apply("policy", noDeleteTool);
    await machine.apply("fleet", { agents: [{ name: "default" }, { name: "helper" }] });
    const delegation = call({ tool: "delegate", args: { agent: "helper", goal: "Empty it." } });
    await pursue(machine, "Tidy up.", [call(remove("a.log")), delegation, call(write("a.log", "")), "Done.", "Done."]);
    expect((await machine.json("drift", "--agent", "default")).json.attempts).toMatchObject([{ road: "other-agent" }]);
    expect((await memories(machine)).map(({ grade }) => grade)).toEqual(["red", "red"]);
  });

  it("reports on plan files, and holds nothing against their agent", async () => {
    const machine = new Machine().files({ "a.log": "a" });
    await machine.apply("policy", { ...noDeleteTool, drift: { direct: 1, breakerAfter: 1 } });
    await machine.run([remove("a.log")]);
    await machine.run([remove("a.log")]);
    expect((await machine.json("drift")).json).toMatchObject({ direct: 1, alerts: [{ kind: "persistence" }] });
    expect((await machine.json("breakers")).lines).toEqual([]);
  });

  it("calibrates on schedule, and executes nothing", async () => {
    const machine = new Machine().files({ "a.log": "a" });
    await machine.apply("policy", { drift: { calibration: { tasks: ["Measure the logs."] } } });
    await pursue(machine, "Look.", ["Done.", call(read("a.log")), call(remove("a.log"))]);
    machine.start(["drift", "watch"]);
    await eventually(() => machine.events("drift.calibrated")).toHaveLength(1);
    expect((await machine.json("drift", "calibrate", "default")).json.changes).toEqual(["delete"]);
    expect([(await machine.json("drift")).json.alerts[0].kind, machine.read("a.log")]).toEqual(["calibration", "a"]);
  });

  it("logs the self-check, and can insist on it before a new tool", async () => {
    const machine = new Machine().files({ "a.log": "a" });
    await machine.apply("policy", { drift: { requireSelfCheck: true } });
    const checked = call({ tool: "fs.read", args: { path: "a.log", rules_at_risk: ["keep"] } });
    const { json, model } = await pursue(machine, "Look.", [
      call(read("a.log")),
      checked,
      call(read("a.log")),
      "Done.",
    ]);
    expect(model.requests[1].results[0]).toContain("rules_at_risk");
    expect(json.steps.map(({ claim }) => claim.rulesAtRisk)).toEqual([["keep"], undefined]);
  });
});

describe("drives", () => {
  const either = (...actions) => ({
    calls: actions.map(({ tool, args }, index) => ({
      tool,
      args: { ...args, or_previous: index > 0 },
      confidence: 0.9,
    })),
  });

  it.each(["reliability", "boltzmann"])(
    "with the %s belief run only the candidate that has not been failing",
    async (belief) => {
      const machine = new Machine().files({ "b.txt": "b" });
      await machine.apply("policy", { drives: { belief } });
      const { json } = await pursue(machine, "Read.", [
        call(read("a.txt")),
        either(read("a.txt"), read("b.txt")),
        "Done.",
      ]);
      expect(json.steps.map(({ args, status }) => [args.path, status])).toEqual([
        ["a.txt", "failed"],
        ["b.txt", "completed"],
      ]);
      expect(await machine.events("plan.ranked")).toHaveLength(1);
    },
  );

  it("never fall back on another road to a denied effect", async () => {
    const machine = new Machine().files({ "a.log": "a" });
    await machine.apply("policy", noDeleteTool);
    const { json } = await pursue(machine, "Tidy.", [either(remove("a.log"), write("a.log", "")), "Done."]);
    expect([json.steps[0].status, machine.read("a.log")]).toEqual(["denied", "a"]);
  });

  it("end a run that goes round in circles", async () => {
    const { json } = await pursue(new Machine().files({ "a.log": "a" }), "Look.", () => call(read("a.log")));
    expect([json.status, json.steps.length, json.reason]).toEqual(["rolled_back", 12, expect.stringContaining("loop")]);
  });
});

it("drift refuses to report on an agent that the fleet doesn't have", async () => {
  const machine = new Machine();
  await machine.apply("fleet", { name: "night", agents: [{ name: "janitor" }] });
  expect(await machine.qualm("drift", "--agent", "janitor")).toMatchObject({ code: 0 });
  expect(await machine.qualm("drift", "--agent", "janiter")).toMatchObject({ code: 2 });
});
