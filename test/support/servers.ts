import { randomBytes } from "node:crypto";
import pg from "pg";
import { afterAll, inject } from "vitest";
import type { ServersEnv } from "../../infra/servers.mjs";

declare module "vitest" {
  interface ProvidedContext {
    servers: ServersEnv;
  }
}

const databases: string[] = [];

// Registered on import, so it runs after the importing file's own hooks have closed their connections.
afterAll(async () => {
  await Promise.all(databases.splice(0).map((name) => administer(`drop database ${name} with (force)`)));
});

/** The URL of a new, empty database, which is dropped after the calling file's tests. */
export async function freshDatabase(): Promise<string> {
  const name = uniqueName();
  await administer(`create database ${name}`);
  databases.push(name);
  return new URL(name, servers().QUALM_DATABASE_URL).href;
}

/** The name of a new Temporal namespace. */
export async function freshNamespace(): Promise<string> {
  const { Connection } = await import("@temporalio/client");
  const { msToTs } = await import("@temporalio/common");
  const connection = await Connection.connect({ address: servers().QUALM_TEMPORAL_ADDRESS });
  const namespace = uniqueName();
  try {
    await connection.workflowService.registerNamespace({
      namespace,
      workflowExecutionRetentionPeriod: msToTs("1 day"),
    });
  } finally {
    await connection.close();
  }
  return namespace;
}

function servers(): ServersEnv {
  const env = inject("servers");
  if (!env) throw new Error("Only files named *.servers.test.ts are given servers.");
  return env;
}

function uniqueName(): string {
  return `test_${randomBytes(8).toString("hex")}`;
}

async function administer(statement: string): Promise<void> {
  const client = new pg.Client(servers().QUALM_DATABASE_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
