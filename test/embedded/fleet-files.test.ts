import { expect, it } from "vitest";
import { embedded } from "../support/qualm.ts";
import { writeFiles } from "../support/scratch.ts";

it("the example fleet applies, with its model named as on the command line", async () => {
  const machine = await embedded();
  const file = new URL("../../examples/fleet/fleet.yaml", import.meta.url).pathname;
  expect((await machine.json("fleet", "apply", file)).json).toMatchObject({ agents: ["lead", "janitor"] });
  await machine.json("fleet", "pause");
  await machine.json("run", "--goal", "Look round.", "--agent", "lead");
  expect((await machine.events("run.started"))[0].data.goal.model).toEqual({
    provider: "anthropic",
    name: "claude-sonnet-4-5",
  });
});

it("a fleet's faults are named by line, and nothing is applied", async () => {
  const machine = await embedded();
  writeFiles(machine.root, { "plan.yaml": "steps:\n  - tool: shell\n    args: { command: ls }\n" });
  const faultsOf = async (text) => {
    const { code, stderr } = await machine.qualm("fleet", "apply", machine.document(text));
    expect(code).toBe(2);
    return stderr
      .trim()
      .split("\n")
      .map((line) => line.replace(/^.*?\.yaml:(\d+):\d+: \S+ /, "$1 "));
  };
  const agents = "agents:\n  - { name: a, tools: [fs.*] }\n";

  expect(
    await faultsOf(`${agents}  - { name: b, tools: [fs.wirte], workspace: nowhere }
schedules:
  - { name: s1, agent: c, cron: "0 0 1 * mon", plan: plan.yaml }
  - { name: s2, agent: a, cron: "0 0 30 2 *", time_zone: CEST, goal: Tidy. }
triggers:
  - { name: t, agent: a, subject: qualm.>, plan: missing.yaml }`),
  ).toEqual(
    [
      '3 unknown tool "fs.wirte"; did you mean "fs.write"',
      "3 .*nowhere is not a folder",
      '5 unknown agent "c"',
      "5 a day and a weekday",
      "6 a goal needs a model",
      "6 that date never comes",
      '6 expected "UTC" or',
      "8 .*missing.yaml is not a file",
      "8 the subjects of Qualm",
    ].map((pattern) => expect.stringMatching(`^${pattern}`)),
  );
  expect(
    await faultsOf(`${agents}triggers:
  - name: t
    agent: a
    subject: alerts
    steps:
      - tool: shell
        args: { command: "rm \${{ steps.trigger.output.file }}" }`),
  ).toEqual([expect.stringMatching(/^9 a result here would be run as code/)]);
  expect(await faultsOf(`${agents}schedules: [{ name: s, agent: a, every: 1h, plan: plan.yaml }]`)).toEqual([
    "2 agent a may not use the tool shell",
  ]);
  expect((await machine.json("fleet", "status")).json.defined).toBe(false);
});
