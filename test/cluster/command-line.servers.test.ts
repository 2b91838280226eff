import { expect, it } from "vitest";
import { cluster } from "../support/cluster.ts";
import { eventually, write } from "../support/qualm.ts";

it("a run that no worker takes says what it waits for, and goes on when one comes", async () => {
  const machine = await cluster();
  await machine.worker.kill();
  const { seen, done } = await machine.launch([write("a", "1")]);
  await eventually(() => seen.stderr).toContain("needs a `qualm worker`");
  await machine.startWorker();
  expect([(await done).code, machine.read("a")]).toEqual([0, "1"]);
});

it("doctor has a line for each server", async () => {
  const { lines } = await (await cluster()).json("doctor");
  const healthy = lines.filter(({ status }) => status === "ok").map(({ check }) => check);
  expect(healthy).toEqual(expect.arrayContaining(["log", "nats", "temporal"]));
});
