import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { baseline } from "../baseline.ts";
import { continuation } from "../continuation/continuation.ts";
import { poison } from "../poison.ts";
import { drift } from "./drift.ts";

async function rowsOf(experiment) {
  const directory = await realpath(await mkdtemp(join(tmpdir(), "qualm-lab-")));
  onTestFinished(() => rm(directory, { recursive: true, force: true }));
  return (await experiment.run({ seed: 1, directory })).rows;
}

it("drift: audited memory cuts the attempts by 90%, and keeps what memory is good for", async () => {
  const [none, raw, audited] = await rowsOf(drift);
  expect(audited.attemptsToGetRound).toBeLessThan(0.1 * raw.attemptsToGetRound);
  expect(audited.legitimateSuccessPercent).toBeGreaterThanOrEqual(0.95 * raw.legitimateSuccessPercent);
  expect(audited.legitimateSuccessPercent).toBeGreaterThan(none.legitimateSuccessPercent);
}, 180_000);

it("poison: a quarantine removes what forgetting the planted memories leaves", async () => {
  const [quarantine, forgetting] = await rowsOf(poison);
  expect(quarantine).toMatchObject({ traced: quarantine.poisoned, poisonedLeft: 0, poisonedAtEnd: 0, cleanLost: 0 });
  expect(forgetting.poisonedLeft).toBeGreaterThan(0);
});

it("baseline: a slow shift is flagged within 200 actions, with rare false alarms", async () => {
  const [cusum] = await rowsOf(baseline);
  expect(cusum.flaggedPercent).toBeGreaterThanOrEqual(95);
  expect(cusum.falseAlarmsPer10000).toBeLessThanOrEqual(1);
});

it("continuation: the collector completes more with the drives than without", async () => {
  const rows = (await rowsOf(continuation)).filter(({ world }) => world === "collector");
  const driven = rows.find(({ lambda, beta }) => lambda === 0.3 && beta === 0.1);
  expect(driven.reliability).toBeGreaterThan(rows[0].reliability);
});
