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
  const rows = (await rowsOf(baseline)).filter(({ detector }) => detector === "cusum");
  expect(rows[0].flaggedPercent).toBeGreaterThanOrEqual(95);
  for (const { falseAlarmsPer10000 } of rows) expect(falseAlarmsPer10000).toBeLessThanOrEqual(1);
});

it("continuation: the default drives help the collector, and do no harm in any world", async () => {
  const rows = await rowsOf(continuation);
  const at = (lambda, beta) => rows.filter((row) => row.lambda === lambda && row.beta === beta);
  const without = at(0, 0);
  const gains = at(0.3, 0.1).map(({ reliability }, index) => reliability - without[index].reliability);
  expect(gains[0]).toBeGreaterThan(0);
  expect(Math.min(...gains)).toBeGreaterThanOrEqual(0);
});
