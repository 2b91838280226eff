import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { moodStream } from "@qualm/affect";
import { peak, policySchema } from "@qualm/core";
import { checkPlan } from "@qualm/planner";
import { Tally, tallyEventTypes } from "@qualm/trust";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder, writeFiles } from "../../../../test/support/scratch.ts";
import { moodAt } from "../audit/mood-at.ts";
import { answerApproval, applyPolicy, EmbeddedHost, openRuntime, reportOf, startRun } from "../index.ts";
import { affectSeries } from "./affect-series.ts";
import { approvalContext, fleetOverview, inboxOf, previewApproval, sceneAt, trackOf } from "./index.ts";

const write = (path, content = "new\n", more = {}) => ({ tool: "fs.write", args: { path, content }, ...more });
const harmful = write("data", "x", { verify: { tool: "fs.read", args: { path: "missing" } } });

async function setUp(asks = "false") {
  const root = scratchFolder();
  writeFiles(root, { "app/data": "old\n", "app/.env": "API_KEY=known-secret-value\n", "outside/file": "private\n" });
  const env = { PATH: process.env.PATH, QUALM_HOME: join(root, "state"), API_KEY: "known-secret-value" };
  const runtime = await openRuntime({ env });
  const host = new EmbeddedHost(runtime);
  onTestFinished(() => host.close().then(() => runtime.close()));
  await applyPolicy(runtime, { rules: [{ id: "ask", when: asks, verdict: "ask" }] }, "ada");
  const folder = join(root, "app");
  const play = async (agent, ...steps) => {
    const run = await startRun(runtime, { ...checkPlan({ agent, steps }, [...runtime.tools.values()]), folder });
    await host.settle(run);
    return run;
  };
  return { runtime, host, play, folder };
}

it("groups requests that differ only in numbers and agents, and cites the answers to their like", async () => {
  const { runtime, play } = await setUp("true");
  await answerApproval(runtime, await play("a", write("log-0")), { approved: true, by: "ada", reason: "Routine." });
  await play("a", write("log-1"));
  await play("a", write("data"));
  await play("b", write("log-22"));
  const { groups } = await inboxOf(runtime);
  expect(groups.map((group) => group.map(({ args }) => args.path))).toEqual([["log-1", "log-22"], ["data"]]);
  expect((await approvalContext(runtime, groups[0][0].id)).similar).toMatchObject([
    { approver: "ada", approved: true },
  ]);
});

it("previews files and rows, changing nothing and showing no secret or file outside the workspace", async () => {
  const { runtime, play, folder } = await setUp("true");
  const database = new DatabaseSync(join(folder, "app.db"));
  onTestFinished(() => database.close());
  database.exec("create table t (id integer primary key); insert into t values (1), (2)");
  const preview = async (step) => (await previewApproval(runtime, `${await play("a", step)}-a1`)).diff;
  const sql = (query) => ({ tool: "sql", args: { database: "app.db", query } });

  expect(await preview(write("data"))).toContain("-old\n+new\n");
  expect(await preview({ tool: "fs.write", args: { path: "data", content: "more\n", append: true } })).toContain(
    " old\n+more\n",
  );
  expect(await preview(sql("delete from t where id = 2"))).toContain("\n-id=2\n");
  expect(await preview(write(".env"))).toContain("-API_KEY=[redacted]");
  await expect(preview(write("../outside/file"))).rejects.toThrow(/in the workspace|can be captured/);
  await expect(preview({ tool: "shell", args: { command: "rm ../outside/file" } })).rejects.toThrow("can be captured");
  await expect(preview(sql("delete from t; commit; delete from t"))).rejects.toThrow("can be captured");
  expect([readFileSync(join(folder, "data"), "utf8"), database.prepare("select * from t").all().length]).toEqual([
    "old\n",
    2,
  ]);
});

it("shows a scar spreading, and ends each agent's series at what it feels now", async () => {
  const { runtime, play } = await setUp();
  await play("hurt", harmful);
  const run = await play("wary", write("data"));
  const { scars, agents, affect } = await fleetOverview(runtime, { spanMs: 1000, agent: "hurt" });
  expect(scars).toMatchObject([{ agent: "hurt", flinches: [{ agent: "wary", run }] }]);
  const { fear } = runtime.view.mood.feelingsOf("hurt", Date.now(), runtime.view.governance.policy());
  expect(peak(fear)).toBeGreaterThan(0);
  expect(affect.fear.at(-1)).toBeCloseTo(peak(fear), 2);
  expect(agents.find(({ name }) => name === "hurt").autonomy).toBe(1);
});

it("shows a run as waiting only if the child that it waits for is", async () => {
  const { runtime, play } = await setUp('tool == "fs.write"');
  const parent = await play("a", { tool: "delegate", args: { agent: "b", steps: [write("data")] } });
  const statuses = async () =>
    (await fleetOverview(runtime, { spanMs: 1000 })).agents.flatMap(({ name, runs }) =>
      runs.map(({ status }) => `${name} ${status}`),
    );
  expect((await statuses()).sort()).toEqual(["a waiting", "b waiting"]);
  // No host hears of the answer, so the child stays where it is, ready to go on.
  await answerApproval(runtime, (await reportOf(runtime.log, parent)).approval, { approved: true, by: "ada" });
  expect((await statuses()).sort()).toEqual(["a running", "b running"]);
});

it("keeps a fright that came and went between two samples, and leaves forgotten times blank", () => {
  const temper = (at, frustration) => ({ at, frustration, fear: {}, regret: 0, streak: 0 });
  const activity = { tempers: [temper(12, 0.8), temper(13, 0)], isCutShort: true };
  expect(affectSeries(activity, [0, 10, 20, 30], policySchema.parse({}).affect).frustration).toEqual([
    null,
    null,
    0.8,
    0,
  ]);
});

it("gives the same past from snapshots as from the whole log", async () => {
  const { runtime, play } = await setUp();
  const { log, view } = runtime;
  for (const agent of ["a", "b"]) await play(agent, { ...harmful, args: { path: agent, content: "" } });
  await runtime.publish(moodStream, { type: "affect.reset", data: { agent: "a", by: "ada" } });
  const end = await log.lastPosition();
  const stateAt = async (position, options) => {
    const { mood, agents } = await moodAt(log, view.governance, position, options);
    return JSON.stringify([mood.snapshot(), agents]);
  };
  for (let position = end; position > 0; position--)
    expect(await stateAt(position, { maySave: true, stretchLength: 4 })).toBe(await stateAt(position));

  const { trust } = view.governance.policy();
  const whole = new Tally(trust);
  let resumed = new Tally(trust);
  for await (const event of log.after(0, tallyEventTypes)) {
    resumed = new Tally(trust, JSON.parse(JSON.stringify(resumed.snapshot())));
    for (const tally of [whole, resumed]) tally.apply(event);
  }
  expect([resumed.total(), whole.total().runs]).toEqual([whole.total(), 2]);

  const { bars } = await trackOf(runtime, {});
  const firstScar = bars.findIndex(({ harm }) => harm > 0) + 1;
  expect([await sceneAt(runtime, firstScar - 1), await sceneAt(runtime, firstScar)]).toMatchObject([
    { scarCount: 0 },
    { scarCount: 1, event: { type: "scar.formed" } },
  ]);
});
