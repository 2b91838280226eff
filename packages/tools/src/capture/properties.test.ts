import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fileCall, opaque, script, startingFiles } from "../testing/actions.ts";
import { perform, undo } from "../testing/step.ts";
import { makeWorld, stateOf } from "../testing/world.ts";

// Set RUNS to search for longer.
const settings = { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 12) };

test.each([
  ["readable, on a layer", {}, (text: string) => text],
  ["unreadable, on a layer", {}, opaque],
  ["unreadable, without an overlay", { overlay: false }, opaque],
])("a command does what it does in plain bash, and is undone exactly: %s", async (_, files, wrap) => {
  const property = fc.property(script, async (text) => {
    const [world, plain] = [makeWorld(startingFiles, files), makeWorld(startingFiles)];
    const before = stateOf(world);
    const { output, capture } = await perform(world, wrap(text));
    expect(output).toMatchObject({ exitCode: Number(plain.bash(`${text}; echo $?`)) });
    expect(stateOf(world, "without times")).toBe(stateOf(plain, "without times"));
    expect((await undo(world, capture)).refused).toEqual([]);
    expect(stateOf(world)).toBe(before);
  });
  await fc.assert(property, settings);
});

test("any steps, undone newest first, leave each earlier state", async () => {
  const calls = fc.array(
    fc.oneof(
      fileCall,
      script.map((text) => opaque(text)),
    ),
    { minLength: 2, maxLength: 5 },
  );
  const property = fc.property(calls, async (steps) => {
    const world = makeWorld(startingFiles);
    const history = [];
    for (const call of steps) history.unshift({ before: stateOf(world), ...(await perform(world, call)) });
    for (const { before, capture } of history) {
      expect((await undo(world, capture)).refused).toEqual([]);
      expect(stateOf(world)).toBe(before);
    }
  });
  await fc.assert(property, settings);
});
