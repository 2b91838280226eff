import { expect, it } from "vitest";
import { schemaVersionOf, upgrade } from "./versions.ts";

const upgrades = { "run.failed": [({ why }) => ({ cause: why }), ({ cause }) => ({ reason: cause })] };

it("takes an event of any older version to today's", () => {
  expect(schemaVersionOf("run.failed", upgrades)).toBe(3);
  const stored = [{ why: "x" }, { cause: "x" }, { reason: "x" }];
  expect(stored.map((data, index) => upgrade("run.failed", index + 1, data, upgrades))).toEqual(
    Array(3).fill({ reason: "x" }),
  );
});

it("refuses a version or a type that it doesn't know", () => {
  expect(() => upgrade("run.failed", 4, {}, upgrades)).toThrow("newer Qualm");
  expect(() => upgrade("constructor", 1, {})).toThrow("newer Qualm");
});
