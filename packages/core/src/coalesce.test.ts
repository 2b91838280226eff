import { expect, it } from "vitest";
import { coalesce } from "./coalesce.ts";

it("gives the callers that arrive during one run a single later run, also after a failure", async () => {
  let runs = 0;
  const work = coalesce(async () => {
    const run = ++runs;
    await new Promise(setImmediate);
    if (run === 1) throw new Error("first");
  });
  const results = await Promise.allSettled([work(), work(), work()]);
  expect(results.map(({ status }) => status)).toEqual(["rejected", "fulfilled", "fulfilled"]);
  expect(runs).toBe(2);
});
