import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connectToNats } from "@qualm/bus/connect";
import { expect, it, onTestFinished } from "vitest";
import { startServers } from "../../infra/servers.mjs";
import { describeFleet, janitor } from "../scenarios/fleet.ts";
import { append } from "../scenarios/orchestration.ts";
import { cluster } from "../support/cluster.ts";
import { eventually, write } from "../support/qualm.ts";
import { scratchFolder } from "../support/scratch.ts";
import { temporalOf } from "../support/temporal.ts";

describeFleet(cluster);

async function withOwnNats() {
  const servers = await startServers({ directory: scratchFolder(), only: ["nats"] });
  onTestFinished(() => servers.crash());
  const nats = await connectToNats(servers.env.QUALM_NATS_URL);
  onTestFinished(() => nats.close());
  return { servers, nats, machine: await cluster(servers.env) };
}

it("Temporal's schedules follow the fleet, and fire when `fleet status` says", async () => {
  const machine = await cluster();
  const client = await temporalOf(machine);
  const crons = ["30 3 * * mon-fri", "0 0 * * 7", "10-50/20 4 29 feb *", "@weekly", "0 12 * * sat,sun"];
  const apply = (some) =>
    machine.apply("fleet", {
      agents: [janitor],
      schedules: some.map((cron) => ({
        name: `at ${cron}`,
        agent: "janitor",
        cron,
        timeZone: "asia/tokyo",
        steps: [],
      })),
    });
  await apply(crons);
  const listed = async () => {
    const ids = [];
    for await (const { scheduleId } of client.schedule.list()) if (scheduleId.includes(":at_")) ids.push(scheduleId);
    return ids;
  };
  await eventually(listed).toHaveLength(crons.length);
  const ids = await listed();
  const described = async () =>
    (await Promise.allSettled(ids.map((id) => client.schedule.getHandle(id).describe()))).flatMap(
      ({ value }) => value ?? [],
    );

  const [{ schedules }] = (await machine.json("fleet", "status")).json.agents;
  const inTemporal = (await described()).map(({ action, info }) => [
    action.args[0],
    info.nextActionTimes[0].toISOString(),
  ]);
  expect(Object.fromEntries(inTemporal)).toEqual(Object.fromEntries(schedules.map(({ name, next }) => [name, next])));

  const paused = async () => (await described()).map(({ state }) => state.paused);
  await machine.json("fleet", "stop", "--agent", "janitor");
  await apply(crons.slice(0, 1));
  await eventually(paused).toEqual([true]);
  await machine.json("fleet", "resume");
  await eventually(paused).toEqual([false]);
  await apply([]);
});

it("a subject's messages each start one run, in order, also those sent while no worker was up", async () => {
  const { machine, nats } = await withOwnNats();
  const steps = [append("seen", "${{ steps.trigger.output.disk }},")];
  const triggers = [{ name: "disk", agent: "janitor", subject: "alerts.>", concurrency: 1, steps }];
  await machine.worker.kill();
  await machine.apply("fleet", { agents: [janitor], triggers });
  const send = (disk, msgID) => jetstream(nats).publish("alerts.disk", JSON.stringify({ disk }), { msgID });
  await send("a", "1");
  await send("a", "1");
  await send("x".repeat(300_000));
  await Promise.all([machine.startWorker(), machine.startWorker()]);
  nats.publish("alerts.disk.full", '{"disk": "b"}');
  await eventually(() => machine.read("seen")).toBe("a,b,");
  expect(await machine.events("run.started")).toHaveLength(2);
});

it("while NATS is stopped, runs go on, and no scar is lost or counted twice", async () => {
  const { machine, nats, servers } = await withOwnNats();
  const harm = async (agent, file) => {
    const { json } = await machine.run([write(file, "wrong")], "--agent", agent);
    expect((await machine.json("undo", json.run, "--harm", `${agent} broke it`)).code).toBe(0);
  };
  machine.files({ "one/a.txt": "a", "two/b.ini": "b" });
  await harm("before", "one/a.txt");
  await servers.stop("nats");
  await harm("during", "two/b.ini");
  const flinch = await machine.run([write("two/b.ini", "wrong")], "--agent", "third");
  expect([flinch.code, flinch.stderr]).toEqual([3, expect.stringContaining("during broke it")]);

  await servers.start("nats");
  const published = async () => {
    const { streams } = await jetstreamManager(nats, { timeout: 500 });
    const { last_seq: last } = (await streams.info("QUALM")).state;
    const all = await Promise.all(
      Array.from({ length: last }, (_, index) => streams.getMessage("QUALM", { seq: index + 1 })),
    );
    return all.map((message) => message.json()).flatMap(({ type, data }) => (type === "scar.formed" ? data.agent : []));
  };
  await eventually(() => published().catch(() => [])).toEqual(["before", "during"]);
  expect((await machine.json("scars", "list")).lines.map(({ agent }) => agent).sort()).toEqual(["before", "during"]);
});
