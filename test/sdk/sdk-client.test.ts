import { setTimeout as sleep } from "node:timers/promises";
import { connect, defineAgent, defineTool, UntouchedError } from "@qualm/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { up } from "../api/api-support.ts";
import { Machine, write } from "../support/qualm.ts";
import { startService } from "../support/service.ts";

async function opened(options) {
  const qualm = await connect({ warn: () => {}, ...options });
  onTestFinished(() => qualm.close());
  return qualm;
}

const local = (machine, tools) => opened({ env: machine.env, workspace: machine.workspace, tools });
const remote = async (machine) => {
  const { url, admin } = await up(machine);
  return opened({ url, token: admin.token });
};
const toolOf = (more) => defineTool({ name: "own", description: "", schema: z.object({ to: z.number() }), ...more });
const own = (to) => ({ tool: "own", args: { to } });

describe.each([
  ["in process", local],
  ["against a server", remote],
])("%s", (_, open) => {
  test("runs are started, watched, answered and undone", async () => {
    const [machine, service] = [new Machine().files({ a: "old" }), await startService()];
    const qualm = await open(machine);
    const request = { plan: { steps: [write("a", "new")] }, idempotencyKey: "clé" };
    const { run, status } = await qualm.run(request);
    expect([status, machine.read("a"), (await qualm.start(request)).run]).toEqual(["completed", "new", run]);
    const types = [];
    for await (const { type } of qualm.watch({ run, types: ["run", "step.finished"] }))
      if (types.push(type) === 3) break;
    expect(types).toEqual(["run.started", "step.finished", "run.ended"]);

    const asking = await qualm.run({ plan: { steps: [service.step("DELETE", "/1")] } });
    expect(await Array.fromAsync(qualm.approvals())).toMatchObject([{ id: asking.approval }]);
    await qualm.approve(asking.approval);
    expect((await qualm.settle(asking.run)).status).toBe("completed");

    expect(await qualm.shapeReward(1)).toBe(1);
    await qualm.undo(run, { harm: "It was wrong." });
    expect(machine.read("a")).toBe("old");
    expect(await qualm.shapeReward(1)).toBeLessThan(1);
    expect((await qualm.affect()).observation).toHaveLength(8);
    expect(await Array.fromAsync(qualm.runs({ status: "rolled_back" }))).toMatchObject([{ run }]);
    await expect(qualm.show("none")).rejects.toMatchObject({ name: "QualmError", status: 404 });
  });

  test("a tool with unknown effects runs only after a yes", async () => {
    const qualm = await open(new Machine());
    const calls = [];
    const tool = toolOf({ run: ({ to }) => calls.push(to) });
    const onAsk = ({ id, args }) => void setTimeout(() => qualm[args.to === 1 ? "approve" : "reject"](id), 30);
    const session = await qualm.session({ onAsk });
    expect(await session.call(tool, { to: 1 })).toMatchObject({ status: "completed", output: 1 });
    expect(await session.call(tool, { to: 2 })).toMatchObject({ status: "rejected" });
    expect(await session.call(tool, { to: "two" })).toMatchObject({
      status: "failed",
      error: expect.stringContaining("to"),
    });
    expect(await (await qualm.session({ wait: false })).call(tool, { to: 3 })).toMatchObject({ status: "waiting" });
    expect(calls).toEqual([1]);
    expect((await qualm.show(session.run)).steps[0]).toMatchObject({ status: "completed", output: 1 });
    expect((await qualm.undo(session.run)).refused).toMatchObject([{ resource: "tool:own" }]);
  });

  test("a session's calls overlap", async () => {
    const machine = new Machine();
    const session = await (await open(machine)).session();
    const names = ["a", "b", "c", "d"];
    const results = await Promise.all(names.map((path) => session.call("fs.write", { path, content: path })));
    expect(results.map(({ status, step }) => `${step} ${status}`).sort()).toEqual(
      [1, 2, 3, 4].map((step) => `${step} completed`),
    );
    expect(names.map((name) => machine.read(name))).toEqual(names);
  });

  test("a session refuses bad input with a 400, and runs nothing that was called off", async () => {
    const machine = new Machine();
    const qualm = await open(machine);
    const session = await qualm.session();
    const refusal = { name: "QualmError", status: 400 };
    await expect(qualm.session({ agent: "" })).rejects.toMatchObject(refusal);
    await expect(session.call("fs.list")).rejects.toMatchObject(refusal);
    const signal = AbortSignal.abort(new Error("Too late."));
    const result = await session.call("fs.write", { path: "a", content: "a" }, { signal });
    expect([result.status, result.error, machine.read("a")]).toEqual(["failed", "Too late.", undefined]);
  });

  test("a list goes on past its first page", async () => {
    const qualm = await open(new Machine());
    const opening = Array.from({ length: 103 }, async () => (await qualm.session()).run);
    const runs = await Promise.all(opening);
    expect((await Array.fromAsync(qualm.runs())).map(({ run }) => run).sort()).toEqual(runs.sort());
  });

  test("an agent whose planner never ends is rolled back", async () => {
    const machine = new Machine();
    const planner = ({ history }) => [write(`f${history.length}`, "x")];
    const result = await defineAgent({ name: "looper", planner, maxTurns: 2 }).run(await open(machine), "Loop");
    expect(result).toMatchObject({
      status: "rolled_back",
      history: [{ status: "completed" }, { status: "completed" }],
    });
    expect([machine.read("f0"), machine.read("f1")]).toEqual([undefined, undefined]);
  });
});

test("a server that is down, or an address without a scheme, is named as the cause", async () => {
  const { url, admin, stop } = await up(new Machine());
  await stop();
  const { token } = admin;
  await expect(connect({ url, token })).rejects.toThrow(`No answer from ${url}: connect ECONNREFUSED`);
  await expect(connect({ url: `localhost:${new URL(url).port}`, token })).rejects.toThrow("such as http://");
});

test("a planner that returns neither calls nor a text is told so", async () => {
  const agent = defineAgent({ name: "vague", planner: () => own(1) });
  const { status, summary } = await agent.run(await local(new Machine()), "Go");
  expect([status, summary]).toEqual(["rolled_back", expect.stringContaining("a list of calls")]);
});

describe("closing in process", () => {
  test("ends waits and watches without a warning, and refuses what comes after", async () => {
    const [machine, warnings] = [new Machine(), []];
    const qualm = await opened({ env: machine.env, workspace: machine.workspace, warn: (text) => warnings.push(text) });
    const { run } = await qualm.start({ plan: { steps: [{ tool: "sleep", args: { for: "1h" } }] } });
    const settling = qualm.settle(run).catch(({ message }) => message);
    const watching = Array.fromAsync(qualm.watch({ run, types: ["run"] }));
    await sleep(100);
    await qualm.close();
    expect(await settling).toBe("Qualm was closed.");
    expect(await watching).toMatchObject([{ type: "run.started" }]);
    await expect(qualm.show(run)).rejects.toThrow("Qualm was closed.");
    await sleep(100);
    expect(warnings).toEqual([]);
  });

  test("logs the outcome of a session's call in hand", async () => {
    const machine = new Machine();
    const qualm = await local(machine);
    const session = await qualm.session();
    let closing: Promise<void> | undefined;
    const run = () => {
      closing = qualm.close();
      return sleep(100, "done");
    };
    expect(await session.call(toolOf({ effects: "read", run }), { to: 1 })).toMatchObject({ status: "completed" });
    await closing;
    expect((await (await local(machine)).show(session.run)).steps).toMatchObject([{ output: "done" }]);
  });

  test("can be done by whoever hears of a question, which stays open", async () => {
    const machine = new Machine();
    const qualm = await local(machine);
    const session = await qualm.session({ onAsk: () => qualm.close() });
    expect(await session.call(toolOf({ run() {} }), { to: 1 })).toMatchObject({ status: "waiting" });
    expect(await Array.fromAsync((await local(machine)).approvals())).toMatchObject([{ run: session.run }]);
  });
});

describe("a tool's own undo", () => {
  const effects = [{ verb: "modify", resource: "dial://a" }];
  const dialTool = (dial, more) =>
    toolOf({
      effects,
      capture: () => dial.value,
      run: ({ to }) => Object.assign(dial, { value: to }),
      undo: (value) => Object.assign(dial, { value }),
      ...more,
    });

  test("spares later work unless forced, and can then bring that back", async () => {
    const dial = { value: 0 };
    const qualm = await local(new Machine(), [dialTool(dial)]);
    const { run, steps } = await qualm.run({ plan: { steps: [own(1)] } });
    expect(steps[0].verdict).toBe("protect");
    dial.value = 7;
    expect((await qualm.undo(run)).refused).toMatchObject([{ reason: "it has changed since" }]);
    await qualm.undo(run, { force: true, dryRun: true });
    expect(dial.value).toBe(7);
    await qualm.undo(run, { force: true });
    expect(dial.value).toBe(0);
    await qualm.undo(run, { displaced: true });
    expect(dial.value).toBe(7);
  });

  test("is verified", async () => {
    const qualm = await local(new Machine(), [dialTool({ value: 0 }, { undo: () => {} })]);
    const { run } = await qualm.run({ plan: { steps: [own(1)] } });
    expect((await qualm.undo(run)).refused).toMatchObject([{ reason: expect.stringContaining("still differs") }]);
  });

  test.each([
    [new UntouchedError("No."), "rolled_back", [10]],
    [new Error("Timed out."), "needs_attention", []],
  ])("after %s, a compensated plan is %s", async (error, status, expected) => {
    const compensated = [];
    const run = ({ to }) => (to === 2 ? Promise.reject(error) : to * 10);
    const tool = toolOf({ effects, run, compensate: (output) => compensated.push(output) });
    const qualm = await local(new Machine(), [tool]);
    expect((await qualm.run({ plan: { steps: [own(1), own(2)] } })).status).toBe(status);
    expect(compensated).toEqual(expected);
  });

  test("needs its capture", () => {
    expect(() => toolOf({ run() {}, undo() {} })).toThrow(/both capture and undo/);
  });
});
