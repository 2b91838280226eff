import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { copyLog, openLog, verifyLog } from "@qualm/log";
import { expect, inject, it } from "vitest";
import { eventually, Machine, write } from "../support/qualm.ts";
import { scratchFolder } from "../support/scratch.ts";
import { freshDatabase } from "../support/servers.ts";
import { startService } from "../support/service.ts";

const secret = "password=correct-horse-battery";
const long = "x".repeat(20_000);

/** The same workspace, with the state of another machine. */
function elsewhere(machine, env = {}) {
  return Object.assign(new Machine(env), { workspace: machine.workspace });
}

async function backedUp(machine) {
  const [folder, key] = ["backup", "key"].map((name) => join(machine.root, name));
  expect(await machine.json("backup", folder, "--key-file", key)).toMatchObject({ code: 0, json: { needsKey: true } });
  return { folder, key };
}

it("moves a log from SQLite to a cluster and back, where old runs are undone and a waiting one goes on", async () => {
  const [first, service] = [new Machine().files({ "a.txt": "old a", "b.txt": "old b" }), await startService()];
  const done = await Promise.all([write("a.txt", long), write("b.txt", "new")].map((step) => first.run([step])));
  const waiting = await first.run([service.step("POST", "/mail"), write("app.env", secret)]);
  const { folder, key } = await backedUp(first);
  expect(readdirSync(folder).sort()).toEqual(["backup.json", "capture-key", "captures", "log.db"]);
  expect(readFileSync(join(folder, "log.db"), "latin1")).not.toContain("correct-horse");
  expect([statSync(folder).mode & 0o777, statSync(key).mode & 0o777]).toEqual([0o700, 0o600]);

  const second = elsewhere(first, { ...inject("servers"), QUALM_DATABASE_URL: await freshDatabase() });
  expect((await second.json("restore", folder, "--key-file", key)).json).toMatchObject({ held: [] });
  const [before, after] = await Promise.all([first, second].map((machine) => machine.qualm("export")));
  expect(after.stdout).toBe(before.stdout);
  await second.startWorker();
  expect((await second.json("approve", waiting.json.approval)).json.status).toBe("completed");
  expect([service.calls(), second.read("app.env")]).toEqual([["POST /mail"], secret]);
  expect([(await second.json("undo", done[0].json.run)).code, second.read("a.txt")]).toEqual([0, "old a"]);

  const third = elsewhere(first, { QUALM_KEY: readFileSync(key, "utf8").trim() });
  expect((await third.json("restore", (await backedUp(second)).folder)).code).toBe(0);
  expect([(await third.json("undo", done[1].json.run)).code, third.read("b.txt")]).toEqual([0, "old b"]);
  expect((await third.json("replay", waiting.json.run)).json).toMatchObject({ changed: [] });
  expect((await third.json("verify")).json.ok).toBe(true);

  const further = elsewhere(first, { QUALM_DATABASE_URL: second.env.QUALM_DATABASE_URL });
  expect((await further.json("restore", folder, "--key-file", key, "--captures-only")).json.events).toBe(0);
  const objects = readdirSync(join(further.env.QUALM_HOME, "captures/objects"));
  expect(objects).toEqual(readdirSync(join(folder, "captures")));
}, 240_000);

it("pauses the fleet if a run was under way, so that what it did later is not done again", async () => {
  const answers = [];
  const [machine, service] = [new Machine(), await startService(() => new Promise((answer) => answers.push(answer)))];
  const { run, done } = await machine.launch([write("a.txt", "a"), service.step("GET", "/slow"), write("b.txt", "b")]);
  await eventually(() => service.calls()).toHaveLength(1);
  const { folder, key } = await backedUp(machine);
  answers[0]();
  expect((await done).code).toBe(0);

  const restored = elsewhere(machine);
  expect((await restored.json("restore", folder, "--key-file", key)).json.held).toEqual([run]);
  await restored.json("resume");
  expect([service.calls().length, (await restored.json("fleet", "status")).json.state]).toEqual([1, "paused"]);
}, 120_000);

it("overwrites nothing, and refuses a wrong key or a damaged backup", async () => {
  const machine = new Machine().files({ "a.txt": "old" });
  await machine.run([write("a.txt", secret)]);
  const { folder, key } = await backedUp(machine);
  const refuses = async (who, args, code, reason) =>
    expect(await who.qualm(...args)).toMatchObject({ code, stderr: expect.stringContaining(reason) });
  await Promise.all([
    refuses(machine, ["backup", folder], 2, "never overwritten"),
    refuses(machine, ["backup", `${folder}2`, "--key-file", `${folder}2/key`], 2, "apart"),
    refuses(machine, ["restore", folder], 2, "never overwritten"),
    refuses(new Machine(), ["restore", machine.workspace], 2, "not a finished backup"),
    refuses(new Machine(), ["restore", folder], 2, "needs its key"),
    refuses(
      new Machine({ QUALM_KEY: "another" }),
      ["restore", folder, "--key-file", key],
      2,
      "QUALM_KEY is not the key",
    ),
  ]);

  const damaged = join(folder, "captures", readdirSync(join(folder, "captures"))[0]);
  chmodSync(damaged, 0o600);
  writeFileSync(damaged, "rot");
  const fresh = new Machine();
  await refuses(fresh, ["restore", folder, "--key-file", key], 1, "damaged");
  expect(existsSync(join(fresh.env.QUALM_HOME, "key"))).toBe(false);
  expect((await fresh.json("restore", folder, "--without-key")).json).toMatchObject({ captures: 0 });
  expect((await fresh.json("runs")).lines).toMatchObject([{ status: "completed" }]);
}, 120_000);

it.each([
  ["SQLite", async () => ({ path: join(scratchFolder(), "log.db") })],
  ["Postgres", async () => ({ url: await freshDatabase() })],
])("copies one moment of a log in %s while appends go on, and only to an empty log", async (_, newLocation) => {
  const [from, to] = [await newLocation(), await newLocation()];
  const log = await openLog({ location: from });
  const append = (target, n) =>
    target.appendAtEnd(`s/${n}`, { type: "fleet.paused", data: { by: n % 50 ? "a" : long } });
  await Promise.all(Array.from({ length: 1200 }, (_, n) => append(log, n)));
  let isCopied = false;
  const copying = copyLog(from, to).finally(() => {
    isCopied = true;
  });
  for (let n = 0; !isCopied; n += 50) await Promise.all([append(log, n), new Promise(setImmediate)]);
  await copying;

  const copy = await openLog({ location: to });
  const position = await copy.lastPosition();
  expect(await verifyLog(copy)).toMatchObject({ ok: true, events: position });
  await append(copy, 1);
  expect([await copy.id(), await copy.lastPosition()]).toEqual([await log.id(), position + 1]);
  await expect(copyLog(from, to)).rejects.toThrow("never overwritten");
  await Promise.all([log.close(), copy.close()]);
});
