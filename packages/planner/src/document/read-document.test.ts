import { policySchema } from "@qualm/core";
import * as fc from "fast-check";
import { dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { refusal } from "../testing/refusal.ts";
import { mostDocumentBytes } from "./limits.ts";
import { readDocument } from "./read-document.ts";

const schema = z.strictObject({
  name: z.string().optional(),
  dryRun: z.boolean().optional(),
  count: z.number().optional(),
  level: z.enum(["warn", "error"]).optional(),
  tags: z.array(z.string()).optional(),
  labels: z.record(z.string(), z.string()).optional(),
  extra: z.unknown().optional(),
});
const read = (text, file = "f.yaml") => readDocument(text, file, schema).value;

describe("reads files as people save them", () => {
  test.each([
    ["\uFEFFname: a", { name: "a" }],
    ["name: |\r\n  a\r\n  b\r\n", { name: "a\nb\n" }],
    ["name: a\rcount: 1\r", { name: "a", count: 1 }],
    ["# note\n---\nname:\ta # note\n...\n", { name: "a" }],
    ["---\nname: a\n---\n", { name: "a" }],
    ["Name: a\nDRY_RUN: Yes\nlevel: WARN", { name: "a", dryRun: true, level: "warn" }],
    ["dryRun: no\nname: no", { dryRun: false, name: "no" }],
    ["tags: [1.10, 007, True, 1e3, 0x1F, 2024-01-02]", { tags: ["1.10", "007", "True", "1e3", "0x1F", "2024-01-02"] }],
    ["labels: {Name: 12345678901234567890, 007: on}", { labels: { Name: "12345678901234567890", "007": "on" } }],
    ["count: '2'\ndryRun: 'false'", { count: 2, dryRun: false }],
    ["count: 1.10", { count: 1.1 }],
    ["tags:\n  # - none\nname: null", {}],
    ["extra: [1, no, true, null, '2', !!str 3]", { extra: [1, "no", true, null, "2", "3"] }],
    ["extra: &e {a: x, b: x}\nlabels: {b: y, <<: *e}", { extra: { a: "x", b: "x" }, labels: { a: "x", b: "y" } }],
  ])("%j", (text, value) => expect(read(text)).toEqual(value));

  test.each([
    ['\uFEFF{\r\n\t"name": "a//b", // note\r\n\t/* note */ "tags": ["x",],\r\n}', { name: "a//b", tags: ["x"] }],
    ['\t{"name":1.10,"extra":1.10}', { name: "1.10", extra: 1.1 }],
    ['{"name":"\\ud83d\\ude00\\/\\u0000"}', { name: "😀/\0" }],
    ['{"extra":{"<<":{"a":1}}}', { extra: { "<<": { a: 1 } } }],
  ])("JSON %j", (text, value) => expect(read(text, "f.json")).toEqual(value));

  test("names that differ only in case stay apart, and free text is left alone", () => {
    const shape = z.object({ flags: z.array(z.enum(["v", "V"])), branch: z.enum(["main"]).or(z.string()) });
    const { value } = readDocument("flags: [v, V]\nbranch: Main", "f.yaml", shape);
    expect(value).toEqual({ flags: ["v", "V"], branch: "Main" });
  });

  test("a key named __proto__ is only a key", () => {
    expect(JSON.stringify(read("extra: {__proto__: {a: 1}}"))).toBe('{"extra":{"__proto__":{"a":1}}}');
  });

  test("`written` parses to the same value again", () => {
    const text = "Gate: {approvals_expire_after: 2h}\nrules:\n  - {ID: 007, when: true, verdict: Deny}";
    const { value, written } = readDocument(text, "policy.yaml", policySchema);
    expect(written).toEqual({
      gate: { approvalsExpireAfter: "2h" },
      rules: [{ id: "007", when: "true", verdict: "deny" }],
    });
    expect(value.gate.approvalsExpireAfter).toBe(7_200_000);
    expect(policySchema.parse(written)).toEqual(value);
  });

  test("any JSON value comes back as it was written", async () => {
    const text = fc.string({ unit: "binary" });
    const scalar = fc.oneof(text, fc.string(), fc.integer(), fc.boolean(), fc.constant(null));
    const value = fc.dictionary(text, fc.oneof(scalar, fc.array(scalar), fc.dictionary(text, scalar)));
    const property = fc.property(value, (extra) => {
      const json = JSON.stringify({ extra });
      expect(JSON.stringify(read(json, "f.json"))).toBe(json);
      expect(JSON.stringify(read(JSON.stringify({ extra }, null, "\t"), "f.json"))).toBe(json);
      expect(JSON.stringify(read(dump({ extra })))).toBe(json);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("any text is read or refused with a place", async () => {
    const pieces = [..."{}[]:,-?&*!|>'\"#%\n\t a1", "<<", "---", "name", "extra: ", "&a ", "*a"];
    const soup = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 16 });
    const property = fc.property(soup, fc.constantFrom("f.yaml", "f.json"), (text, file) => {
      try {
        read(text, file);
      } catch (error) {
        expect(String(error)).toMatch(/^InputError: f\.\w+:\d+:\d+: /);
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 5000 });
  });
});

describe("names the place, the cause and the fix", () => {
  test.each([
    ["name: a\nnmae: b", 'f.yaml:2:1: nmae: unknown key "nmae"; did you mean "name"?'],
    ["level: wran", 'f.yaml:1:1: level: can\'t be "wran"; did you mean "warn"?'],
    ["Tags:\n  - a\n  - [b]", "f.yaml:3:5: tags[1]: expected text, not a list"],
    ["name: a\nname: b", 'f.yaml:2:1: the key "name" appears twice'],
    ["name: a\nNAME: b", 'f.yaml:2:1: the key "name" appears twice'],
    ["name: a\nNAME:", 'f.yaml:2:1: the key "name" appears twice'],
    ["tags:\n\t- a", "indent with spaces, not tabs"],
    ["```yaml\nname: a\n```", "Markdown fence"],
    ["name: a\ncount:\u00A01\ntags: []", "no-break spaces"],
    ["# nothing", "f.yaml:1:1: the file is empty"],
    ["name: a\n---\nname: b", "f.yaml:3:1: a second document"],
    ["extra: 1.10", 'f.yaml:1:8: extra: 1.10 could be text or a number; write "1.10" for the text, or 1.1'],
    ["extra: 12345678901234567890", "can't be kept exactly"],
    ["extra: .inf", "can't be kept exactly"],
    ["count: 0644", "decimal or octal"],
    ["name: #general", "f.yaml:1:1: name: has no value"],
    ["name: ~", 'write "~" in quotes'],
    ["name: !important", "as a tag"],
    ["name: ! test -f a", "as a tag"],
    ["name: *.log", "put quotes round text that starts with *"],
    ["extra: &a [*a]", "no anchor"],
    ["name: {{ x }}", "put quotes round text that starts with {"],
    ["labels: {a: ${{ x }}}", "put quotes round a value that holds ${"],
    ['"\\e[2J": 1', "\\u{1b}[2J"],
  ])("%j", (text, message) => expect(refusal(() => read(text))).toContain(message));

  test.each([
    ['{"tags": [1 2]}', "f.json:1:11: not valid JSON"],
    ['{"name": "a\n b"}', "a line break as"],
    ["{'name': 'a'}", "double quotes"],
    ['{"name": }', "a value is missing"],
    ['{"name": "a"', "not valid JSON"],
    ['{"name": "a", "name": "b"}', "appears twice"],
    ['{"name": "C:\\apps\\new"}', "not valid JSON"],
  ])("JSON %j", (text, message) => expect(refusal(() => read(text, "f.json"))).toContain(message));

  test("several faults come at once, up to a bound", () => {
    expect(refusal(() => read("count: x\ndryRun: maybe")).split("\n")).toHaveLength(2);
    const many = refusal(() => read(`tags: [${"[], ".repeat(500)}]`)).split("\n");
    expect(many).toHaveLength(11);
    expect(many.at(-1)).toContain("more faults");
  });
});

describe("refuses past its limits", () => {
  test("size", () => expect(refusal(() => read("#".repeat(mostDocumentBytes + 1)))).toContain("16 MiB"));

  test("a flood of values", () => expect(refusal(() => read(`tags: [${"1,".repeat(4e6)}]`))).toContain("and commas"));

  test.each([65, 100_000])("%i levels", (levels) => {
    expect(refusal(() => read(`extra: ${"[".repeat(levels)}1${"]".repeat(levels)}`))).toContain("64 levels");
  });

  const chain = (length, link) =>
    `extra:\n- &a0 x\n${Array.from({ length }, (_, n) => `- &a${n + 1} [${link(`*a${n}`)}]`).join("\n")}`;

  test("aliases that multiply", () => {
    expect(refusal(() => read(chain(30, (alias) => `${alias}, ${alias}`)))).toContain("aliases expanded");
  });

  test("aliases that nest", () => expect(refusal(() => read(chain(200, (alias) => alias)))).toContain("64 levels"));
});
