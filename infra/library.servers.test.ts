import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { Client, Connection } from "@temporalio/client";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { type ServerName, startServers } from "./servers.mjs";
import { scratchFolder } from "./testing/scratch.ts";

async function start<Name extends ServerName>(name: Name, directory = join(scratchFolder(), AWKWARD_FOLDER)) {
  const servers = await startServers({ directory, only: [name] });
  onTestFinished(() => servers.crash());
  return { ...servers, directory };
}

const AWKWARD_FOLDER = `it's "a" $long ${"päth ".repeat(30)}`;

async function query(url: string, statement: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

async function connectNats(url: string) {
  const { host, username, password } = new URL(url);
  const connection = await connect({ servers: host, user: username, pass: password, reconnect: false });
  onTestFinished(() => connection.close());
  return connection;
}

function withWrongPassword(url: string) {
  return Object.assign(new URL(url), { password: "wrong" }).href;
}

test("Postgres is durable, wants its password, and keeps its data through a stop and a crash", async () => {
  const servers = await start("postgres");
  const url = servers.env.QUALM_DATABASE_URL;
  expect(await query(url, "show fsync")).toEqual([{ fsync: "on" }]);
  expect(await query(url, "show listen_addresses")).toEqual([{ listen_addresses: "127.0.0.1" }]);
  await expect(query(withWrongPassword(url), "select 1")).rejects.toMatchObject({ code: "28P01" });

  for (const end of ["stop", "crash"] as const) {
    await query(url, `create table before_${end} as select 7 as kept`);
    await servers[end]("postgres");
    await expect(query(url, "select 1")).rejects.toMatchObject({ code: "ECONNREFUSED" });
    await servers.start("postgres");
    expect(await query(url, `select kept from before_${end}`)).toEqual([{ kept: 7 }]);
  }
});

test("NATS wants its password, keeps it private, and keeps its streams through a restart", async () => {
  const servers = await start("nats");
  const url = servers.env.QUALM_NATS_URL;
  await expect(connectNats(withWrongPassword(url))).rejects.toThrow("Authorization Violation");
  for (const file of ["nats.json", "nats/nats.conf", "nats.log"]) {
    expect(statSync(join(servers.directory, file)).mode & 0o777).toBe(0o600);
  }

  const before = await connectNats(url);
  await (await jetstreamManager(before)).streams.add({ name: "kept", subjects: ["note"] });
  await jetstream(before).publish("note", "hello");
  await servers.stop("nats");
  expect(servers.running()).toEqual([]);
  await servers.start("nats");
  const manager = await jetstreamManager(await connectNats(url));
  expect((await manager.streams.getMessage("kept", { seq: 1 })).string()).toBe("hello");
});

test("Temporal keeps a workflow through a crash", async () => {
  const servers = await start("temporal");
  const connection = await Connection.connect({ address: servers.env.QUALM_TEMPORAL_ADDRESS });
  onTestFinished(() => connection.close());
  const handle = await new Client({ connection }).workflow.start("idle", { workflowId: "kept", taskQueue: "nobody" });
  await servers.crash("temporal");
  await servers.start("temporal");
  expect((await handle.describe()).runId).toBe(handle.firstExecutionRunId);
});

test("overlapping calls take effect in the order they were made", async () => {
  const servers = await start("nats");
  await Promise.all([servers.stop(), servers.start(), servers.start(), servers.crash(), servers.start()]);
  expect(servers.running()).toEqual(["nats"]);
  expect(readFileSync(join(servers.directory, "nats.log"), "utf8").match(/Server is ready/g)).toHaveLength(3);
});

test("a stranger on the port is not taken for the server, and the next set moves out of its way", async () => {
  const servers = await start("nats");
  await servers.stop();
  const { port } = new URL(servers.env.QUALM_NATS_URL);
  const stranger = createServer().listen(Number(port), "127.0.0.1");
  onTestFinished(() => void stranger.close());

  await expect(servers.start()).rejects.toThrow(/nats-server exited while starting.*address already in use/s);
  const moved = await start("nats", servers.directory);
  expect(new URL(moved.env.QUALM_NATS_URL).port).not.toBe(port);
});

test("a damaged settings file is named and left as it is", async () => {
  const directory = scratchFolder();
  const file = join(directory, "nats.json");
  writeFileSync(file, "{");
  await expect(start("nats", directory)).rejects.toThrow(file);
  expect(readFileSync(file, "utf8")).toBe("{");
});

test("an unknown server is refused", async () => {
  await expect(start("redis" as never)).rejects.toThrow('No server is called "redis". Use postgres, nats, temporal.');
});
