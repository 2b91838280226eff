import * as fc from "fast-check";
import { expect, test } from "vitest";
import { refusal } from "../testing/refusal.ts";
import { fillIn, withoutReferences } from "./references.ts";

const results = {
  a: { status: "done", output: { rows: [{ id: 7 }], "content.type": "csv", none: null, up: ".." } },
  off: { status: "skipped" },
};
const fill = (args, known = results) => fillIn({ tool: "t", args }, known).args;

test.each([
  ["${{ steps.a.output.rows[0].id }}", 7],
  ["${{steps.a.output.rows.0}}", { id: 7 }],
  ["${{ steps.a.output.none }}", null],
  ["${{ steps.a.output['content.type'] }}", "csv"],
  ["${{ steps.off.status }}: ${{ steps.a.output.rows }}", 'skipped: [{"id":7}]'],
  ["${{ secrets.X }} ${{ stepsize }} $${{ matrix.y }}", "${{ secrets.X }} ${{ stepsize }} $${{ matrix.y }}"],
  ["$${{ steps.build.outputs.tag }}", "${{ steps.build.outputs.tag }}"],
])("fills in %s", (text, value) => expect(fill({ list: [text] })).toEqual({ list: [value] }));

test.each([
  ["${{ steps.a.output.row }}", 'output has no field "row"; did you mean "rows"?'],
  ["${{ steps.a.output.constructor }}", 'no field "constructor"'],
  ["${{ steps.off.output.x }}", "its status is skipped"],
  ["${{ steps.toString.output }}", "has no result"],
  ["http://h/users/${{ steps.a.output.up }}/x", "can't go in a URL"],
])("refuses %s", (url, message) => expect(refusal(() => fill({ url }))).toContain(message));

test("a number becomes text where a built-in tool takes only text, and nowhere else", () => {
  const id = "${{ steps.a.output.rows[0].id }}";
  const argsOf = (tool, args) => fillIn({ tool, args }, results).args;
  expect(argsOf("shell", { env: { ID: id }, stdin: id })).toEqual({ env: { ID: "7" }, stdin: "7" });
  expect(argsOf("http", { headers: { id }, json: { id } })).toEqual({ headers: { id: "7" }, json: { id: 7 } });
  expect(argsOf("fs.write", { content: id })).toEqual({ content: "7" });
  expect(argsOf("fs.write", { content: "${{ steps.a.output.none }}" })).toEqual({ content: null });
  expect(argsOf("own", { env: { ID: id } })).toEqual({ env: { ID: 7 } });
});

test("a result stays text, in a URL and elsewhere", async () => {
  const hostile = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("$&", "${{ steps.a.status }}", "a/../b?c#d"));
  const reference = "${{ steps.a.output }}";
  const property = fc.property(hostile, (output) => {
    fc.pre(output !== "." && output !== "..");
    const args = { text: `<${reference}>`, url: `http://h/x/${reference}?q=${reference}`, whole: { url: reference } };
    const filled = fill(args, { a: { status: "done", output } });
    const url = new URL(filled.url);
    expect(url.pathname.split("/").map(decodeURIComponent)).toEqual(["", "x", output]);
    expect([...url.searchParams]).toEqual([["q", output]]);
    expect(filled).toMatchObject({ text: `<${output}>`, whole: { url: output } });
  });
  await fc.assert(property, { seed: 3 });
});

test("a stand-in takes the place of a result that isn't there yet", () => {
  const args = { url: "http://h/${{ steps.own.output.id }}/${{ steps.a.status }}", id: "${{ steps.own.output.id }}" };
  expect(fillIn({ tool: "t", args }, results, { own: "x" }).args).toEqual({ url: "http://h/x/done", id: "x" });
});

test("an action without references comes back exactly", async () => {
  const piece = fc.constantFrom("$", "${{", " ", "steps", "${{ steps.a.status }}", ".a.outputs.x", "}}");
  const property = fc.property(fc.string({ unit: piece }), (text) => {
    const action = { tool: "t", args: { text } };
    expect(fillIn(withoutReferences(action), results)).toEqual(action);
  });
  await fc.assert(property, { seed: 4, numRuns: 1000 });
});
