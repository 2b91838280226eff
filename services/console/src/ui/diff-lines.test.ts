import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { linesOfDiff, reversed } from "./diff-lines.ts";

const lines = fc.array(fc.constantFrom("a", "b", "-- x", "++ x", "@@ -1 +1 @@", "diff a/x b/x", "\\ x", ""), {
  maxLength: 8,
});
const without = (kind, all) =>
  all.filter((line) => ![kind, "name", "note"].includes(line.kind)).map(({ text }) => text.slice(1));

it("shows every line of both sides, however much one looks like a header, and can turn a diff round", async () => {
  const property = fc.property(lines, lines, (was, now) => {
    fc.pre(JSON.stringify(was) !== JSON.stringify(now));
    const [before, after] = [was, now].map((side) => side.map((line) => `${line}\n`).join(""));
    const patch = createTwoFilesPatch("a/my file", "b/my file", before, after, undefined, undefined, {
      context: 9,
      headerOptions: FILE_HEADERS_ONLY,
    });
    const shown = linesOfDiff(`diff a/my file b/my file\n${patch}`);
    expect(shown.filter(({ kind }) => kind === "name")).toEqual([{ kind: "name", text: "my file" }]);
    expect([without("added", shown), without("removed", shown)]).toEqual([was, now]);
    expect([without("added", reversed(shown)), without("removed", reversed(shown))]).toEqual([now, was]);
  });
  await fc.assert(property, { seed: 1 });
});

it("names each table of a diff of rows", () => {
  const diff = "--- a\n+++ a\n@@ -1,1 +0,0 @@\n-id=1\n--- b\n+++ b\n@@ -0,0 +1,1 @@\n+id=2\n";
  expect(linesOfDiff(diff).map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    "name a",
    "removed -id=1",
    "name b",
    "added +id=2",
  ]);
});
