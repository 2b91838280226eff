import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import pg from "pg";
import { expect, it } from "vitest";
import { fixtureEnv, notes, secretLine, withFixtureRoot, workspace } from "../fixtures/story.mjs";
import { Machine } from "../support/qualm.ts";
import { writeFiles } from "../support/scratch.ts";
import { freshDatabase } from "../support/servers.ts";

const folder = "test/fixtures/logs";

const loaders = {
  async sqlite(sql, { env }) {
    const database = new DatabaseSync(join(env.QUALM_HOME, "log.db"));
    database.exec(`begin; ${sql} commit`);
    database.close();
  },
  async postgres(sql, { env }) {
    env.QUALM_DATABASE_URL = await freshDatabase();
    const client = new pg.Client(env.QUALM_DATABASE_URL);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  },
};

async function open(version, database) {
  const read = (extension) => readFileSync(join(folder, version, `${database}.${extension}`), "utf8");
  const stored = JSON.parse(read("json"));
  const machine = Object.assign(new Machine(fixtureEnv), { workspace }).files(stored.workspace);
  const home = Object.entries(stored.home).map(([name, bytes]) => [name, Buffer.from(bytes, "base64")]);
  mkdirSync(machine.env.QUALM_HOME);
  writeFiles(machine.env.QUALM_HOME, Object.fromEntries(home));
  await loaders[database](read("sql"), machine);
  expect(read("sql")).not.toContain(secretLine.trim());
  return { ...stored, machine };
}

it.each(readdirSync(folder).flatMap((version) => Object.keys(loaders).map((database) => [version, database])))(
  "a log that %s wrote in %s verifies, replays, resumes and is undone",
  (version, database) =>
    withFixtureRoot(async () => {
      const { machine, finished, waiting, approval, harmful, owner } = await open(version, database);
      const [verified, scars, fleet, answers, ...replays] = await Promise.all([
        machine.json("verify"),
        machine.json("scars"),
        machine.json("fleet", "status"),
        machine.events("trust.answered"),
        ...[finished, waiting, harmful].map((run) => machine.json("replay", run)),
      ]);
      expect([verified.json.faults, fleet.json.fleet, answers.length]).toEqual([[], "night-shift", 1]);
      expect(scars.lines).toMatchObject([{ run: harmful }]);
      for (const { json } of replays) expect([json.decisions > 0, json.changed]).toEqual([true, []]);

      expect(await machine.json("resume")).toMatchObject({ code: 3, json: { run: waiting, approval } });
      expect((await machine.json("approve", approval)).json.status).toBe("completed");
      expect(machine.read("database.conf")).toBe(secretLine);
      // Only root can give a file back to another user, and undo says so when it can't.
      const mayOwn = process.getuid() === 0 || owner === `${process.getuid()}:${process.getgid()}`;
      const { refused } = (await machine.json("undo", finished)).json;
      expect(refused).toMatchObject(mayOwn ? [] : [{ reason: expect.stringContaining("owner") }]);
      expect(machine.read("notes.txt")).toBe(notes);
      expect((await machine.json("verify")).json.faults).toEqual([]);
    }),
  240_000,
);
