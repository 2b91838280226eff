import { expect, test } from "vitest";
import { refusal } from "../testing/refusal.ts";
import { expectationHolds, stepConditionHolds } from "./conditions.ts";

const results = { a: { status: "done", output: { exitCode: 0, rows: [{ n: 3 }] } }, b: { status: "skipped" } };

test.each([
  ["steps.a.output.exitCode == 0", true],
  ["steps.a.output.rows[0].n > 3", false],
  ["steps.a.output.exitCode in [0, 1]", true],
  ["size(steps.a.output.rows) == 1 && steps.b.status == 'skipped'", true],
  ["has(steps.b.output)", false],
])("%s is %s", (when, holds) => expect(stepConditionHolds(when, results)).toBe(holds));

test("an expectation reads the output", () => {
  expect(expectationHolds("output.status == 200", { status: 200 })).toBe(true);
  expect(expectationHolds("output.body.contains('ok')", { body: "down" })).toBe(false);
});

test("a missing field is an error, not a no", () => {
  expect(refusal(() => stepConditionHolds("steps.a.output.code == 0", results))).toContain("No such key: code");
});
