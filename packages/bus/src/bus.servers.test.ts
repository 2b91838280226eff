import { jetstreamManager } from "@nats-io/jetstream";
import { openLog } from "@qualm/log";
import { describe, expect, inject, it, onTestFinished } from "vitest";
import { startServers } from "../../../infra/servers.mjs";
import { scratchFolder } from "../../../test/support/scratch.ts";
import { connectToNats } from "./connect.ts";
import { openBus } from "./index.ts";
import { jetStreamName } from "./outbox.ts";
import { subjectToken } from "./subjects.ts";

const reset = (agent) => ({ type: "affect.reset", data: { agent, by: "test" } });

async function busOn(url, log, fleet, ring = () => {}) {
  const warnings = [];
  const bus = await openBus({ url, log, fleet: () => fleet, ring, warn: (text) => warnings.push(text) });
  onTestFinished(() => bus.close());
  return { bus, warnings };
}

const newLog = () => openLog({ location: { path: ":memory:" }, fetchKey: () => "" });

async function storedOn(url, subjects) {
  const connection = await connectToNats(url);
  const { streams } = await jetstreamManager(connection);
  const info = await streams.info(jetStreamName, { subjects_filter: subjects }).finally(() => connection.close());
  return info.state.subjects ?? {};
}

describe.each(["the tail", "NATS"])("%s", (kind) => {
  it("lets a listener hear of an event that another has announced", async () => {
    const url = kind === "NATS" ? inject("servers").QUALM_NATS_URL : undefined;
    const log = await newLog();
    let heard;
    await busOn(url, log, "contract", async () => {
      heard = await log.last("s");
    });
    const { bus } = await busOn(url, log, "contract");
    await log.appendAtEnd("s", reset("a"));
    bus.announce();
    await expect.poll(() => heard?.data.agent, { timeout: 5000 }).toBe("a");
  });
});

it("keeps any name within one token of a subject", () => {
  expect(subjectToken("night shift.*>é%")).toBe("night%20shift%2e%2a%3e%c3%a9%25");
});

it("publishes each event once, through an outage and with several relays", async () => {
  const servers = await startServers({ directory: scratchFolder(), only: ["nats"] });
  onTestFinished(() => servers.crash());
  const url = servers.env.QUALM_NATS_URL;
  const log = await newLog();
  const relays = [await busOn(url, log, "my fleet"), await busOn(url, log, "my fleet")];
  const feel = async (agent) => {
    await log.appendAtEnd("s", reset(agent));
    for (const { bus } of relays) bus.announce();
  };

  await feel("before");
  await expect
    .poll(() => storedOn(url, "qualm.>").catch(() => ({})), { timeout: 10_000 })
    .toEqual({ "qualm.my%20fleet.affect.before": 1 });
  await servers.stop("nats");
  await feel("during");
  await expect.poll(() => relays[0].warnings.length, { timeout: 10_000 }).toBe(1);
  await servers.start("nats");
  await expect
    .poll(() => storedOn(url, "qualm.>"), { timeout: 20_000 })
    .toEqual({ "qualm.my%20fleet.affect.before": 1, "qualm.my%20fleet.affect.during": 1 });
});
