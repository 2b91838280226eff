import { Client, Connection } from "@temporalio/client";
import pg from "pg";
import { expect, inject, onTestFinished, test } from "vitest";
import { freshDatabase, freshNamespace } from "./servers.ts";

test("fresh databases share nothing", async () => {
  for (const url of [await freshDatabase(), await freshDatabase()]) {
    const client = new pg.Client(url);
    await client.connect();
    onTestFinished(() => client.end());
    expect((await client.query("select to_regclass('notes') as found")).rows).toEqual([{ found: null }]);
    await client.query("create table notes (body text)");
  }
});

test("fresh namespaces take a workflow at once, and share nothing", async () => {
  const connection = await Connection.connect({ address: inject("servers").QUALM_TEMPORAL_ADDRESS });
  onTestFinished(() => connection.close());
  for (let round = 0; round < 2; round++) {
    const client = new Client({ connection, namespace: await freshNamespace() });
    const handle = await client.workflow.start("idle", { workflowId: "same", taskQueue: "nobody" });
    expect((await handle.describe()).status.name).toBe("RUNNING");
  }
});

test("the developer's own settings don't reach a test", () => {
  expect(Object.keys(process.env).filter((name) => /^QUALM_(?!TEST_)/.test(name))).toEqual([]);
});
