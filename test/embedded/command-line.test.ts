import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { embedded, shell } from "../support/qualm.ts";

it.each([
  [["runs", "--status", "rolledback"], "rolled_back"],
  [["undo", "--agent", "a", "--since", "2026-02-31"], "Expected a time"],
  [["worker", "--health-port", "99999"], "Expected a port"],
  [["lab"], "contagion"],
])("%j is bad input, and the message has the fix", async (args, fix) => {
  expect(await (await embedded()).qualm(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(fix) });
});

it("a list may have spaces after its commas", async () => {
  const machine = await embedded();
  const { json } = await machine.json("grant", "add", ".", "--for", "1h", "--verbs", "modify, control");
  expect(json.verbs).toEqual(["modify", "control"]);
});

it("a number in a result reaches a command through env, and --model is said not to apply to a plan", async () => {
  const steps = [
    { id: "count", tool: "fs.write", args: { path: "a", content: "four" } },
    { tool: "shell", args: { command: 'echo "$BYTES" > b', env: { BYTES: "${{ steps.count.output.bytes }}" } } },
  ];
  const machine = await embedded();
  const { code, stderr } = await machine.run(steps, "--model", "openai/unused");
  expect([code, machine.read("b")]).toEqual([0, "4\n"]);
  expect(stderr).toContain("are for --goal");
});

it.each(["validate", "apply"])("policy %s warns of a rule that can never hold", async (command) => {
  const machine = await embedded();
  const rules = [{ id: "no-deletes", when: 'effects.exists(e, e.verb == "DELETE")', verdict: "deny" }];
  const { code, stderr } = await machine.qualm("policy", command, machine.document({ rules }));
  expect([code, stderr]).toEqual([0, expect.stringContaining('did you mean "delete"?')]);
});

it("a review points to the whole plan, since the question lists only some steps", async () => {
  const machine = await embedded();
  const { json, stderr } = await machine.run([shell("touch a")], "--review");
  expect(stderr).toContain(`qualm show ${json.run}`);
  expect((await machine.qualm("show", json.run)).stdout).toContain("touch a");
});

it("a folder is no key file", async () => {
  const machine = await embedded();
  await machine.run([shell("touch a")]);
  const backUp = (keyFile) => machine.qualm("backup", "copy", "--key-file", keyFile);
  expect(await backUp(".")).toMatchObject({ code: 2, stderr: expect.stringContaining("is never overwritten") });
  expect(await backUp("copy/key")).toMatchObject({ code: 2, stderr: expect.stringContaining("kept apart") });
});

it("a ~ that no shell expanded in QUALM_HOME is the home folder, for commands and installed hooks alike", async () => {
  const machine = await embedded();
  machine.env.QUALM_HOME = "~/state";
  const state = join(machine.env.HOME, "state");
  expect((await machine.run([shell("touch a")])).code).toBe(0);
  expect([existsSync(join(state, "log.db")), readdirSync(machine.workspace)]).toEqual([true, ["a"]]);
  await machine.qualm("hook", "install", "claude-code");
  expect(machine.read(".claude/settings.json")).toMatch(RegExp(`QUALM_HOME='?${state}'? `));
});
