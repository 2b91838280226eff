import { expect, it } from "vitest";
import { checkEvent } from "./event-check.ts";

it("refuses the same events before and after it has compiled their schema", () => {
  for (let count = 0; count < 300; count++) {
    checkEvent("run.failed", { reason: "none" });
    expect(() => checkEvent("run.failed", { reason: 1 })).toThrow(/reason/);
  }
});
