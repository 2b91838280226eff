import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { eventually, write } from "../support/qualm.ts";
import { startService } from "../support/service.ts";
import { call, scriptedModel } from "./goals.ts";

export const delegate = (agent, steps, more = {}) => ({ tool: "delegate", args: { agent, steps }, ...more });
export const nap = (length, more = {}) => ({ tool: "sleep", args: { for: length }, ...more });
export const append = (path, content, more = {}) => ({
  tool: "fs.write",
  args: { path, content, append: true },
  ...more,
});
const failing = { tool: "fs.read", args: { path: "missing.txt" } };
const atOnce = { needs: [] };
const statuses = async (machine) =>
  Object.fromEntries((await machine.json("runs")).lines.map(({ run, status }) => [run, status]));

export function describeOrchestration(setUp) {
  describe("a plan's steps", () => {
    it("run side by side, wait for what they need, and are skipped by `when`", async () => {
      const machine = await setUp();
      let meet;
      const met = new Promise((resolve) => {
        meet = resolve;
      });
      // Neither request is answered until both have come.
      const service = await startService((_request, count) => (count === 2 ? meet() : met));
      const { json } = await machine.run([
        service.step("GET", "/a", { id: "a", ...atOnce }),
        service.step("GET", "/b", { id: "b", ...atOnce }),
        write("joined.txt", "b gave ${{ steps.b.output.status }}", { needs: ["a"] }),
        write("alarm.txt", "down", { when: "steps.a.output.status != 200" }),
      ]);
      expect(json.steps.map(({ status }) => status)).toEqual(["completed", "completed", "completed", "skipped"]);
      expect([machine.read("joined.txt"), machine.read("alarm.txt")]).toEqual(["b gave 200", undefined]);
    });

    it("run after a veto window, unless they are vetoed", async () => {
      const machine = await setUp();
      const { done, seen } = await machine.launch([
        write("a.txt", "a", { delay: "300ms" }),
        write("b.txt", "b", { delay: "1h" }),
      ]);
      await eventually(() => seen.stderr).toMatch(/reject \S+-a2/);
      expect([machine.read("a.txt"), machine.read("b.txt")]).toEqual(["a", undefined]);
      const [started, requested] = await Promise.all(
        ["step.started", "approval.requested"].map(async (type) => (await machine.events(type))[0]),
      );
      expect(new Date(started.at).getTime()).toBeGreaterThanOrEqual(requested.data.until);
      await machine.json("reject", /reject (\S+-a2)/.exec(seen.stderr)[1]);
      expect([(await done).json.status, machine.read("a.txt")]).toEqual(["denied", undefined]);
    });

    it("never change one resource at once, whoever runs them", async () => {
      const machine = await setUp();
      let [inside, most] = [0, 0];
      const service = await startService(async () => {
        most = Math.max(most, ++inside);
        await sleep(100);
        inside--;
      });
      const put = service.step("PUT", "/flag", { undo: service.step("PUT", "/flag"), ...atOnce });
      await machine.apply("policy", { affect: { enabled: false }, breakers: { enabled: false } });
      const runs = await Promise.all(["a", "b"].map((agent) => machine.run([put, put, put], "--agent", agent)));
      expect([runs.map(({ json }) => json.status), service.requests.length, most]).toEqual([
        ["completed", "completed"],
        6,
        1,
      ]);
    });
  });

  describe("a tree of runs", () => {
    const tree = (...innermost) => [
      append("log.txt", "root\n"),
      delegate("child", [
        append("log.txt", "child\n"),
        delegate("grandchild", [append("log.txt", "grandchild\n"), ...innermost]),
      ]),
    ];

    it("survives kill -9 in a grandchild's sleep, and is undone as a whole", async () => {
      const machine = (await setUp()).files({ "log.txt": "" });
      const { run, seen, crash, resume } = await machine.launch(tree(nap("1500ms"), append("log.txt", "awake\n")));
      await eventually(() => seen.stderr).toMatch(/waiting +for \d/);
      await crash();
      expect((await resume()).json.status).toBe("completed");
      expect(machine.read("log.txt")).toBe("root\nchild\ngrandchild\nawake\n");
      expect(await machine.events("step.suspended", `${run}.2.2`)).toHaveLength(1);

      expect([(await machine.json("undo", run)).json.refused, machine.read("log.txt")]).toEqual([[], ""]);
      expect(Object.values(await statuses(machine))).toEqual(["rolled_back", "rolled_back", "rolled_back"]);
    });

    it("survives kill -9 while its children are at work, with each effect once", async () => {
      const machine = await setUp();
      const lines = Array.from({ length: 40 }, (_, index) => `${index}\n`);
      const writer = (name) =>
        delegate(
          name,
          lines.map((text) => append(name, text)),
          atOnce,
        );
      const { crash, resume } = await machine.launch([writer("a"), writer("b"), write("done.txt", "done")]);
      await expect.poll(() => machine.read("b"), { timeout: 40_000, interval: 1 }).toBeDefined();
      await crash();
      expect((await resume()).json.status).toBe("completed");
      expect(["a", "b", "done.txt"].map((name) => machine.read(name))).toEqual([
        lines.join(""),
        lines.join(""),
        "done",
      ]);
    });

    it("rolls back when a leaf fails, when the root fails later, and when it is cancelled", async () => {
      const machine = await setUp();
      await machine.apply("policy", { breakers: { enabled: false } });
      for (const steps of [tree(failing), [...tree(), failing]]) {
        const { json } = await machine.run(steps);
        expect([json.status, machine.read("log.txt")]).toEqual(["rolled_back", undefined]);
      }
      const { run, seen, done } = await machine.launch(tree(nap("1h")));
      await eventually(() => seen.stderr).toContain("for 1 hour");
      expect([(await machine.json("cancel", run)).code, (await done).json.status]).toEqual([0, "cancelled"]);
      expect([machine.read("log.txt"), (await statuses(machine))[`${run}.2.2`]]).toEqual([undefined, "cancelled"]);
    });

    it("stops every child at once when it is cancelled, however slow a sibling's undo", async () => {
      const machine = await setUp();
      const service = await startService(async ({ path }) => {
        if (path === "/held") await eventually(service.calls).toContain("PUT /undo");
        if (path === "/undo") await sleep(300);
      });
      const { run, seen, done } = await machine.launch([
        delegate("older", [service.step("GET", "/held"), service.step("GET", "/late")], atOnce),
        delegate(
          "newer",
          [service.step("PUT", "/undo?not-yet", { undo: service.step("PUT", "/undo") }), nap("1h")],
          atOnce,
        ),
      ]);
      await eventually(() => (seen.stderr.includes("for 1 hour") ? service.calls() : [])).toContain("GET /held");
      await machine.json("cancel", run);
      expect([(await done).json.status, service.calls().sort()]).toEqual([
        "cancelled",
        ["GET /held", "PUT /undo", "PUT /undo?not-yet"],
      ]);
    });

    it("neither rolls back past a child's commit point nor repeats what lies before it", async () => {
      const machine = await setUp();
      const child = delegate("child", [append("schema.txt", "v2", { commit: true }), failing], { retries: 2 });
      const { json } = await machine.run([write("config.txt", "new"), child]);
      const files = () => [machine.read("config.txt"), machine.read("schema.txt")];
      expect([json.status, json.left.map(({ step }) => step), files()]).toEqual([
        "needs_attention",
        ["2/1", "1"],
        ["new", "v2"],
      ]);
      expect([(await machine.json("undo", json.run)).code, files()]).toEqual([0, [undefined, undefined]]);
    });

    it("waits for an approval inside a child, and then goes on", async () => {
      const [machine, service] = [await setUp(), await startService()];
      const { code, json } = await machine.run([...tree(service.step("POST", "/mail")), write("sent.txt", "yes")]);
      expect([code, json.approval, service.calls()]).toEqual([3, `${json.run}.2.2-a1`, []]);
      expect((await machine.json("approve", json.approval)).json).toMatchObject({ run: json.run, status: "completed" });
      expect([service.calls(), machine.read("sent.txt")]).toEqual([["POST /mail"], "yes"]);
    });

    it("gives a child no tool that its parent lacks, or loses meanwhile", async () => {
      const machine = (await setUp()).files({ "keep.txt": "kept" });
      const fleet = (tools) => ({
        agents: [{ name: "default", tools: ["delegate", "sleep", ...tools] }, { name: "child" }],
      });
      await machine.apply("fleet", fleet(["fs.write"]));
      const denied = await machine.run([delegate("child", [{ tool: "fs.delete", args: { path: "keep.txt" } }])]);
      expect([denied.json.reason, machine.read("keep.txt")]).toEqual([expect.stringContaining("may not use"), "kept"]);

      const { seen, done } = await machine.launch([delegate("child", [write("late.txt", "x", { delay: "1h" })])]);
      await eventually(() => seen.stderr).toMatch(/reject \S+-a1/);
      await machine.apply("fleet", fleet([]));
      await machine.json("approve", /reject (\S+-a1)/.exec(seen.stderr)[1]);
      expect([(await done).json.reason, machine.read("late.txt")]).toEqual([
        expect.stringContaining("acting for default, may not use the tool fs.write"),
        undefined,
      ]);
    });

    it("shares one budget among children that run at once", async () => {
      const machine = await setUp();
      const writer = (name) =>
        delegate(
          name,
          [1, 2, 3, 4].map((n) => write(`${name}${n}`, "x")),
          atOnce,
        );
      const over = await machine.run([writer("a"), writer("b")], "--max-steps", "8");
      const budgets = (await machine.events("run.started")).map(({ data }) => data.budget.steps);
      expect([over.json.status, budgets]).toEqual(["rolled_back", [8, 3, 3]]);
      expect((await machine.run([writer("c"), writer("d")], "--max-steps", "10")).json.status).toBe("completed");
    });
  });

  it("a frustrated agent's task goes to a calm peer, with that peer's model", async () => {
    const machine = await setUp();
    const stuck = await scriptedModel(({ index }) => call({ tool: "fs.read", args: { path: `missing-${index}` } }));
    const calm = await scriptedModel([call(write("fixed.txt", "yes")), "Done."]);
    const agent = (name, { url }) => ({
      name,
      model: { provider: "openai-compatible", name: "scripted", baseUrl: url },
    });
    await machine.apply("fleet", { agents: [agent("stuck", stuck), agent("calm", calm)] });
    const { json, stderr } = await machine.json("run", "--goal", "Fix it.", "--agent", "stuck");
    expect([json.status, machine.read("fixed.txt")]).toEqual(["completed", "yes"]);
    expect(stderr).toContain("Agent calm takes over.");
    expect(calm.requests[0].results).toHaveLength(stuck.requests.length);
  });
}
