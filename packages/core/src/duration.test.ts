import { expect, it } from "vitest";
import { durationSchema } from "./duration.ts";

it.each(["30", "3 foos", "2027-01-02T03:00Z", `${"1".repeat(200)}s`])("%s is no duration", (text) => {
  expect(durationSchema.safeParse(text).success).toBe(false);
});
