import { expect, it } from "vitest";
import { scratchFolder } from "../../../../test/support/scratch.ts";
import { autonomy } from "./autonomy.ts";

it("earns autonomy without losing task success", async () => {
  const [earned, byHand, unread] = (await autonomy.run({ seed: 1, directory: scratchFolder() })).rows;
  expect(byHand).toMatchObject({ askedPercent: 100, successPercent: 100 });
  expect(earned.lateAskedPercent).toBeLessThanOrEqual(10);
  expect(earned.successPercent).toBeGreaterThanOrEqual(byHand.successPercent - 2);
  expect(unread.successPercent).toBeLessThan(byHand.successPercent - 2);
});
