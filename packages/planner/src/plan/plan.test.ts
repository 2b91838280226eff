import { describe, expect, test } from "vitest";
import { z } from "zod";
import { readDocument } from "../document/read-document.ts";
import { refusal } from "../testing/refusal.ts";
import { tools } from "../testing/tools.ts";
import { checkArgs } from "./check-args.ts";
import { checkPlan, planSchema, readPlan } from "./plan.ts";
import { referencedSteps } from "./referenced-steps.ts";

const read = (text) => readPlan(text, "plan.yaml", tools);
const first = { id: "a", tool: "fs.read", args: { path: "x" } };
const second = (step) => checkPlan({ steps: [first, { ...first, id: "b", ...step }] }, tools).steps[1];

test("reads every field of a step, and leaves arguments as written", () => {
  const plan = read(`
name: 1.10
agent: janitor
steps:
  - Tool: FS.Write
    Args: { Path: 007, content: no }
    undo: { tool: fs.write, args: { path: 007, content: 1.10, append: no } }
    verify: { tool: http, args: { method: post, url: "http://h/" }, expect: output.status == 200 }
    retries: 2
    timeout: 30s
    commit: yes
  - id: last
    tool: shell
    args: { command: true, env: { Port: 80 } }
    needs: 1
    when: steps["1"].status == "done"
    delay: 1m
`);
  expect(plan).toStrictEqual({
    name: "1.10",
    agent: "janitor",
    steps: [
      {
        id: "1",
        tool: "fs.write",
        args: { path: "007", content: "no" },
        undo: { tool: "fs.write", args: { path: "007", content: "1.10", append: false } },
        verify: { tool: "http", args: { method: "POST", url: "http://h/" }, expect: "output.status == 200" },
        retries: 2,
        timeoutMs: 30_000,
        commit: true,
      },
      {
        id: "last",
        tool: "shell",
        args: { command: "true", env: { Port: "80" } },
        needs: ["1"],
        when: 'steps["1"].status == "done"',
        delayMs: 60_000,
      },
    ],
  });
});

test("reports the faults of several steps, each at its place", () => {
  const text = `steps:
  - tool: fs.wirte
    args: { path: a, content: 1.10 }
  - tool: fs.write
    args: { pth: a, content: b }
  - tool: shell
    command: ls
`;
  expect(refusal(() => read(text)).split("\n")).toEqual([
    'plan.yaml:2:5: steps[0].tool: unknown tool "fs.wirte"; did you mean "fs.write"?',
    "plan.yaml:5:5: steps[1].args.path: missing; add text",
    'plan.yaml:5:13: steps[1].args.pth: unknown key "pth"; did you mean "path"?',
    'plan.yaml:7:5: steps[2].command: "command" is an argument; put it under "args"',
  ]);
});

test("a blank condition is refused, since dropping it would run the step", () => {
  expect(refusal(() => read("steps:\n- tool: shell\n  args: {command: ls}\n  when:"))).toContain("steps[0].when");
});

test("a plan inside another document is read the same way", () => {
  const schema = z.strictObject({ nightly: planSchema(tools) });
  const { value } = readDocument("nightly: {steps: [{tool: fs.read, args: {path: 007}}]}", "fleet.yaml", schema);
  expect(value.nightly.steps).toEqual([{ id: "1", tool: "fs.read", args: { path: "007" } }]);
  expect(refusal(() => readDocument("nightly:\n  steps:\n  - tool: x", "fleet.yaml", schema))).toContain(
    'fleet.yaml:3:5: nightly.steps[0].tool: unknown tool "x"',
  );
});

test("loads 20,000 steps", () => {
  const { steps } = read(`steps:\n${"  - tool: fs.read\n    args: { path: a }\n".repeat(20_000)}`);
  expect(steps.at(-1)).toEqual({ id: "20000", tool: "fs.read", args: { path: "a" } });
});

describe("refuses before anything runs", () => {
  test.each([
    [{ id: "a" }, 'an earlier step has the id "a" too'],
    [{ id: "a.b" }, "letters, digits"],
    [{ timeout: 30 }, "with its unit"],
    [{ retries: 200 }, "retries: must be at most 100, not 200"],
    [{ retries: -1 }, "retries: must be at least 0, not -1"],
    [{ needs: ["b"] }, 'needs[0]: no earlier step has the id "b"'],
    [{ when: "steps.a.status ==" }, "not a valid condition"],
    [{ when: "steps.later.status == 'done'" }, 'no earlier step has the id "later"'],
    [{ when: "size(steps) > 0" }, "name the step"],
    [{ undo: { tool: "shel", args: {} } }, 'undo.tool: unknown tool "shel"; did you mean "shell"?'],
    [{ verify: { tool: "shell" } }, "verify.args.command: missing"],
    [{ verify: { ...first, id: undefined, expect: "1 + 1" } }, "not true or false"],
    [{ args: { path: "x", line: 3 } }, 'did you mean "lines"?'],
    [{ args: { path: "x", line: "${{ steps.a.output.n }}" } }, 'did you mean "lines"?'],
    [{ args: { path: "x", lines: "n${{ steps.a.output.n }}" } }, "expected a number"],
    [{ args: { path: "${{ steps.b.output.x }}" } }, 'no earlier step has the id "b"'],
    [{ args: { path: "${{ steps.a.outputs.x }}" } }, "is not a reference"],
    [{ args: { path: "${{ steps.a.output.x }" } }, "is not a reference"],
    [{ tool: "shell", args: { command: "rm ${{ steps.a.output.x }}" } }, 'through "env"'],
    [{ undo: { tool: "shell", args: { command: "${{ steps.b.output }}" } } }, 'through "env"'],
    [{ tool: "http", args: { url: "http://h/", json: 1, headers: { a: 1 } } }, "headers.a: expected text, not 1"],
  ])("%j", (step, message) => expect(refusal(() => second(step))).toContain(message));

  test("a list without `steps`", () => expect(refusal(() => checkPlan([first], tools))).toContain('the key "steps"'));
});

describe("references", () => {
  test("stand for a value of any type or format", () => {
    const lines = { path: "x", lines: "${{ steps.a.output.n }}" };
    expect(second({ args: lines }).args).toEqual(lines);
    expect(second({ tool: "http", args: { url: "${{ steps.a.output.url }}" } }).tool).toBe("http");
  });

  test("are found in arguments, undo, verify and the condition", () => {
    const using = (id) => ({ tool: "t", args: { deep: [`\${{ steps.${id}.output }}`] } });
    const when = "steps.d.output.n > 1 && steps['e-1'].status == 'steps.f'";
    const step = { id: "s", ...using("a"), undo: using("b"), verify: using("c"), when };
    expect(referencedSteps(step)).toEqual(["a", "b", "c", "d", "e-1"]);
    expect(referencedSteps({ id: "s", tool: "t", args: { a: "${{ matrix.x }} $${{ steps.a.output }}" } })).toEqual([]);
  });

  test("make a parallel step wait for what it uses", () => {
    const undo = { tool: "fs.read", args: { path: "${{ steps.b.output.x }}" } };
    expect(second({ needs: [], args: { path: "${{ steps.a.output.x }}" }, undo }).needs).toEqual(["a"]);
  });
});

test("checkArgs fills in defaults, or names the fix", () => {
  expect(checkArgs(tools[0], { path: "a", content: "" })).toEqual({ path: "a", content: "", append: false });
  expect(refusal(() => checkArgs(tools[0], { path: "a" }))).toBe("fs.write: args.content: missing; add text");
});
