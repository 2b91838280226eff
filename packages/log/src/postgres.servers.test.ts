import pg from "pg";
import { expect, it } from "vitest";
import { freshDatabase } from "../../../test/support/servers.ts";
import { emptyHead, openLog } from "./index.ts";
import { describeLog, failed } from "./testing/contract.ts";
import { describeLocks } from "./testing/locks-contract.ts";

const newLocation = async () => ({ url: await freshDatabase() });
describeLog(newLocation);
describeLocks(newLocation);

it.each(["commit", "rollback"])(
  "holds a later append back until a slow transaction's %s, so a cursor can't pass it",
  async (end) => {
    const location = await newLocation();
    const log = await openLog({ location, fetchKey: () => "" });
    const slow = new pg.Client(location.url);
    await slow.connect();
    await slow.query("begin");
    await slow.query(
      `insert into qualm_events (stream, version, type, schema, at, body, hash) values ('slow', 1, 'run.failed', 1, 1, '{"data":{}}', '')`,
    );

    const later = log.append("later", emptyHead, [failed("x")]);
    await expect
      .poll(
        async () => (await slow.query("select 1 from pg_locks where not granted and locktype = 'advisory'")).rowCount,
      )
      .toBeGreaterThan(0);
    expect(await Array.fromAsync(log.after(0, ["run.failed"]))).toEqual([]);
    await slow.query(end);
    await later;

    const streams = (await Array.fromAsync(log.after(0, ["run.failed"]))).map(({ stream }) => stream);
    expect(streams).toEqual(end === "commit" ? ["slow", "later"] : ["later"]);
    await Promise.all([slow.end(), log.close()]);
  },
);
