import { execFile } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parentOf, processTree, stillAlive } from "./testing/processes.ts";
import { scratchFolder } from "./testing/scratch.ts";

function servers(...args: string[]) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, [join(import.meta.dirname, "servers.mjs"), ...args], (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

function pidsIn(directory: string) {
  const postgres = Number.parseInt(readFileSync(join(directory, "postgres/data/postmaster.pid"), "utf8"), 10);
  const keeper = parentOf(parentOf(postgres));
  return { postgres, keeper, all: processTree(keeper) };
}

async function expectGone(pids: number[]) {
  // The keeper, and each server with its guard and watcher.
  expect(pids.length).toBeGreaterThanOrEqual(10);
  await expect.poll(() => stillAlive(pids), { timeout: 15_000 }).toEqual([]);
}

test("background servers start once, are repaired, and leave nothing running however they end", async () => {
  const directory = join(scratchFolder(), "longer than a socket's path ".repeat(5));
  const [first, second] = await Promise.all([servers("start", directory), servers("start", directory)]);
  expect(first).toMatchObject({ code: 0 });
  expect(first.stdout).toMatch(/^(export QUALM_(DATABASE_URL|NATS_URL|TEMPORAL_ADDRESS)='[^']+'\n){3}$/);
  const same = { code: 0, stdout: first.stdout };
  expect(second).toMatchObject(same);
  expect(await servers("status", directory)).toMatchObject(same);

  process.kill(pidsIn(directory).postgres, "SIGQUIT");
  await expect
    .poll(() => servers("status", directory), { timeout: 15_000 })
    .toEqual({ code: 1, stdout: "", stderr: "Not running: postgres. Run start again.\n" });
  expect(await servers("start", directory)).toMatchObject(same);

  const stopped = pidsIn(directory);
  expect(await servers("stop", directory)).toMatchObject({ code: 0, stdout: "" });
  await expectGone(stopped.all);
  expect(await servers("status", directory)).toMatchObject({ code: 1, stdout: "" });

  expect(await servers("start", directory)).toMatchObject(same);
  const killed = pidsIn(directory);
  process.kill(killed.postgres, "SIGSTOP");
  process.kill(killed.keeper, "SIGKILL");
  await expectGone(killed.all);

  expect(await servers("start", directory)).toMatchObject(same);
  const deleted = pidsIn(directory);
  rmSync(directory, { recursive: true, maxRetries: 5 });
  await expectGone(deleted.all);
}, 120_000);

test("stopping nothing is harmless", async () => {
  expect(await servers("stop", join(scratchFolder(), "absent"))).toMatchObject({ code: 0, stdout: "" });
});

test.each([[[]], [["restart"]], [["start", "--help"]], [["stop", "a", "b"]]])("%j gets the usage", async (args) => {
  expect(await servers(...args)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(/^Usage/) });
});
