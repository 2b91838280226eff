import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { historyToJSON } from "@temporalio/common/proto-utils";
import { DefaultLogger, Runtime, Worker } from "@temporalio/worker";
import { expect, it } from "vitest";
import { append, nap } from "../scenarios/orchestration.ts";
import { cluster } from "../support/cluster.ts";
import { eventually, program, shell, write } from "../support/qualm.ts";
import { activitiesIn, temporalOf } from "../support/temporal.ts";

const histories = join(import.meta.dirname, "../fixtures/histories");

it("a workflow continues as new, and its run finishes with each effect once", async () => {
  const machine = await cluster();
  const client = await temporalOf(machine);
  await machine.json("fleet", "pause");
  const { run } = (await machine.run([1, 2, 3].flatMap((n) => [append("out", `${n}`), nap("50ms")]))).json;

  // The same workflow, with a bound that a short run meets.
  const { taskQueue } = await client.workflow.getHandle(run).describe();
  await client.workflow.getHandle(run).terminate();
  const host = (await machine.events("run.started"))[0].data.host;
  const input = { run, host, patienceMs: 60_000, mostActivities: 3 };
  const handle = await client.workflow.start("run", { workflowId: run, taskQueue, args: [input] });
  await machine.json("fleet", "resume");
  await handle.result();

  const first = await client.workflow.getHandle(run, handle.firstExecutionRunId).describe();
  expect([first.status.name, machine.read("out")]).toEqual(["CONTINUED_AS_NEW", "123"]);
  expect((await machine.json("show", run)).json.status).toBe("completed");
});

it("cancelling the workflow in Temporal rolls the run back", async () => {
  const machine = await cluster();
  const { run, seen, done } = await machine.launch([write("a.txt", "a"), nap("200ms"), nap("1h")]);
  await eventually(() => seen.stderr).toContain("for 1 hour");
  const handle = (await temporalOf(machine)).workflow.getHandle(run);
  await handle.cancel();
  const { json } = await done;
  expect([json.status, json.reason, machine.read("a.txt")]).toEqual(["cancelled", "Cancelled by Temporal.", undefined]);

  // QUALM_TEST_RECORD names a new release. Recording an old one anew would hide a change that breaks its workflows.
  if (!process.env.QUALM_TEST_RECORD) return;
  await handle.result();
  const file = join(histories, `${process.env.QUALM_TEST_RECORD}.json`);
  writeFileSync(file, historyToJSON(await handle.fetchHistory()), { flag: "wx" });
});

it("a run whose host has no worker needs attention, and can be undone once one is back", async () => {
  const machine = await cluster({ QUALM_WORKER_PATIENCE: "2s", QUALM_HOST: "office" });
  const { run, seen, done } = await machine.launch([write("a.txt", "a"), nap("1h")]);
  await eventually(() => seen.stderr).toContain("for 1 hour");
  machine.worker.child.kill("SIGTERM");
  await machine.worker.done;
  await machine.startWorker({ QUALM_HOST: "elsewhere" });
  await machine.json("cancel", run);
  const { json } = await done;
  expect([json.status, json.reason, machine.read("a.txt")]).toEqual([
    "needs_attention",
    expect.stringContaining("No worker on office answered."),
    "a",
  ]);

  machine.env.QUALM_WORKER_PATIENCE = "1h";
  await machine.startWorker();
  expect([(await machine.json("undo", run)).code, machine.read("a.txt")]).toEqual([0, undefined]);
});

it("a worker takes up a run that was logged but never reached Temporal", async () => {
  const machine = await cluster();
  const plan = machine.document({ steps: [write("a.txt", "a")] });
  await machine.start(["run", plan, "--detach"], { env: { QUALM_TEMPORAL_ADDRESS: "" } }).done;
  await machine.startWorker();
  await eventually(() => machine.read("a.txt")).toBe("a");
});

it("a step that outlasts its local activity runs once, and an ordinary activity takes the run on", async () => {
  const machine = await cluster();
  await machine.startWorker();
  const { json } = await machine.run([shell("sleep 2; echo slow >> out"), append("out", "quick")]);
  expect([json.status, machine.read("out")]).toEqual(["completed", "slow\nquick"]);
  expect((await activitiesIn(machine, json.run)).slice(0, 2)).toEqual(["local execute", "execute"]);
});

it("a worker that is told to stop first finishes a step that has outlasted its local activity", async () => {
  const machine = await cluster();
  const { seen, done } = await machine.launch([shell("sleep 3; echo slow >> out")]);
  await eventually(() => seen.stderr).toContain("sleep 3");
  machine.worker.child.kill("SIGTERM");
  await machine.worker.done;
  expect((await machine.events("step.finished")).map(({ data }) => data.ok)).toEqual([true]);
  await machine.startWorker();
  expect([(await done).json.status, machine.read("out")]).toEqual(["completed", "slow\n"]);
});

it("the stored history of every release replays against the present workflow code", async () => {
  Runtime.install({ logger: new DefaultLogger("ERROR"), telemetryOptions: { logging: { filter: "off" } } });
  const workflowBundle = { codePath: join(dirname(program), "lib", "workflow-bundle.js") };
  const stored = (name) => JSON.parse(readFileSync(join(histories, name), "utf8"));
  for (const name of readdirSync(histories))
    await expect(Worker.runReplayHistory({ workflowBundle }, stored(name)), name).resolves.toBeUndefined();

  const history = stored("0.1.0.json");
  const scheduled = history.events.find((event) => event.activityTaskScheduledEventAttributes);
  scheduled.activityTaskScheduledEventAttributes.activityType.name = "another";
  await expect(Worker.runReplayHistory({ workflowBundle }, history)).rejects.toThrow(/determinism/i);
});
