import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Json } from "@qualm/core";
import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { fileCall, opaque, script, startingFiles } from "../testing/actions.ts";
import { dispatch } from "../testing/crash.ts";
import { perform, undo } from "../testing/step.ts";
import { makeWorld, stateOf, type World } from "../testing/world.ts";

const settings = { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 12) };
const call = fc.oneof(
  fileCall,
  script.map((text) => opaque(text)),
);
const interrupted = { interrupted: true };

test("a step that dies at any point is undone without a question", async () => {
  const property = fc.property(call, fc.boolean(), fc.noBias(fc.nat(15)), async (step, overlay, spared) => {
    const world = makeWorld(startingFiles, { overlay });
    const before = stateOf(world);
    // Counted from the end, where the real files change.
    const { changesMade = 0 } = await dispatch({ place: makeWorld(startingFiles, { overlay }), call: step }).remains;
    const { capture } = await dispatch({ place: world, call: step, diesAt: changesMade - 1 - spared }).remains;
    if (capture) expect((await undo(world, capture, interrupted)).refused).toEqual([]);
    expect(stateOf(world)).toBe(before);
  });
  await fc.assert(property, { ...settings, numRuns: settings.numRuns * 0.75 });
});

test("an undo that dies at any point is finished by the next", async () => {
  const property = fc.property(call, fc.noBias(fc.nat(12)), async (step, diesAt) => {
    const world = makeWorld(startingFiles);
    const before = stateOf(world);
    const { capture } = await perform(world, step);
    await dispatch({ place: world, capture, diesAt }).remains;
    expect((await undo(world, capture)).refused).toEqual([]);
    expect(stateOf(world)).toBe(before);
  });
  await fc.assert(property, settings);
});

describe.each([
  ["without an overlay", { overlay: false }],
  ["without confinement", { confinement: false }],
])("a kill during a command %s", (_, files) => {
  async function killMidway(world: World) {
    const command = "echo 3 >> out; touch ready; sleep 0.3; echo late >> out";
    const { child, remains } = dispatch({ place: world, call: command });
    await vi.waitUntil(() => existsSync(join(world.workspace, "ready")), { timeout: 20_000, interval: 5 });
    child.kill("SIGKILL");
    await setTimeout(450);
    expect(world.read("out")).toBe("2\n3\n");
    return (await remains).capture ?? null;
  }

  test("kills the command, whose half-done work is undone", async () => {
    const world = makeWorld("echo 2 > out", files);
    const before = stateOf(world);
    expect((await undo(world, await killMidway(world), interrupted)).refused).toEqual([]);
    expect(stateOf(world)).toBe(before);
  });

  test("leaves alone what someone did afterwards", async () => {
    const world = makeWorld("echo 2 > out", files);
    const capture = await killMidway(world);
    world.bash("echo mine >> out");
    expect((await undo(world, capture, interrupted)).refused).toHaveLength(1);
    expect(world.read("out")).toBe("2\n3\nmine\n");
  });
});

test("after a write that died, someone else's content is not mistaken for its stump", async () => {
  const world = makeWorld("echo old > a");
  const logged: Json[] = [];
  await perform(world, ["fs.write", { path: "a", content: "new ".repeat(5000) }], { log: (c) => void logged.push(c) });
  world.bash("truncate -s 4096 a; echo mine >> a");
  expect((await undo(world, logged[0] ?? null, interrupted)).refused).toHaveLength(1);
  world.bash("truncate -s 4096 a");
  await undo(world, logged[0] ?? null, interrupted);
  expect(world.read("a")).toBe("old\n");
});
