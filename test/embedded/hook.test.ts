import { spawn, spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { CodingAgent, dialects } from "../support/hook.ts";
import { Machine, program } from "../support/qualm.ts";

const notes = { "notes/a.txt": "first", "notes/deep/b.txt": "second", "app.ini": "old" };
const forcePush = "git push --force origin main";

function setUp(dialect, files = notes) {
  const machine = new Machine().files(files);
  return { machine, agent: new CodingAgent(machine, dialect) };
}

describe.each(Object.keys(dialects))("%s", (dialect) => {
  test("a deletion and a write are captured and undone, and a force push is stopped", async () => {
    const { machine, agent } = setUp(dialect);
    await agent.shell("rm -rf notes");
    const write = await agent.before(agent.tools.write("app.ini", "new"));
    machine.files({ "app.ini": "newer" });
    expect([write.answer, (await write.after()).code]).toEqual([{}, 0]);
    const { decision, reason } = await agent.before(agent.tools.shell(forcePush));
    expect([decision, reason]).toEqual([dialects[dialect].stops, expect.stringMatching(/can't be undone/)]);

    expect(await agent.undo()).toMatchObject({ code: 0, json: { refused: [] } });
    expect(Object.keys(notes).map((name) => machine.read(name))).toEqual(Object.values(notes));
  });

  test("broken input blocks", async () => {
    const { agent } = setUp(dialect);
    const [name] = agent.tools.shell("");
    const inputs = ["", '{"tool_name":', "[]", "{}", agent.payload("before", [name, { command: 7 }])];
    for (const result of await Promise.all(inputs.map((input) => agent.send(input)))) {
      expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(/blocked/) });
    }
  });
});

test("without a report of its end, a deletion is still undone, but new content is not overwritten", async () => {
  const { machine, agent } = setUp();
  await agent.shell("echo mine > app.ini", { reports: false });
  await agent.shell("rm -rf notes", { reports: false });
  expect(await agent.undo()).toMatchObject({ code: 1, json: { undone: [{ step: "2" }], refused: [{ step: "1" }] } });
  expect([machine.read("notes/deep/b.txt"), machine.read("app.ini")]).toEqual(["second", "mine\n"]);
  expect((await agent.undo("--force")).code).toBe(0);
  expect(machine.read("app.ini")).toBe("old");
});

test("unreadable code gets a capture of the workspace, is logged as unconfined, and later work is spared", async () => {
  const script = 'require("fs").rmSync(process.env.X ?? "notes", { recursive: true })';
  const { machine, agent } = setUp("claude-code", { ...notes, "clean.cjs": script });
  await agent.shell("node clean.cjs");
  machine.files({ "app.ini": "later" });
  const [{ data }] = await machine.events("step.checked");
  expect(data.decision).toMatchObject({ verdict: "protect", reasons: [expect.stringMatching(/unconfined/)] });
  expect(data.case.effects.flatMap(({ tags }) => tags)).toContain("unconfined");
  expect((await agent.undo()).code).toBe(0);
  expect([machine.read("notes/a.txt"), machine.read("app.ini")]).toEqual(["first", "later"]);
});

test("an ask that the host puts to its user counts as an approval only if the call then runs", async () => {
  const { machine, agent } = setUp();
  await agent.before(agent.tools.shell(forcePush));
  const second = await agent.before(agent.tools.shell(forcePush));
  expect((await machine.json("approvals")).lines).toEqual([]);
  await second.after();
  await second.after();
  expect(await machine.events("trust.answered")).toMatchObject([{ data: { approved: true, approver: "operator" } }]);
  expect((await agent.undo()).json.refused).toMatchObject([{ step: "2" }]);
});

test("where the host can't ask, `qualm approve` lets the same call through once", async () => {
  const { machine, agent } = setUp("codex");
  const call = ["mcp__tracker__close_issue", { number: 7 }];
  const [, approval] = /qualm approve ([\w-]+)/.exec((await agent.before(call)).reason);
  expect((await machine.json("approve", approval)).code).toBe(0);
  const approved = await agent.before(call);
  expect(approved.answer).toEqual({});
  await approved.after();
  expect((await agent.before(call)).decision).toBe("deny");
  expect((await agent.before(agent.tools.shell(`qualm approve ${approval}`))).reason).toMatch(/denied/);
  expect(await machine.events("step.finished")).toMatchObject([{ data: { step: "1", ok: true } }]);
});

test("with --inbox, a question waits there although the host could ask, wherever the option stands", async () => {
  const { machine, agent } = setUp("cursor's shell events");
  const input = JSON.stringify(agent.payload("before", agent.tools.shell(forcePush)));
  const answerOf = async (...args) => JSON.parse((await machine.start(args, { input }).done).stdout);
  expect(await answerOf("hook", "cursor", "--inbox")).toMatchObject({ permission: "deny" });
  const plugin = join(machine.root, "plugin.mjs");
  writeFileSync(plugin, "export default {};");
  const { agent_message } = await answerOf("--plugin", plugin, "hook", "--inbox", "cursor");
  const [, approval] = /qualm approve (\S+)`/.exec(agent_message);
  expect(await machine.qualm("approve", approval)).toMatchObject({ code: 0 });
  expect(await answerOf("hook", "cursor", "--inbox")).toEqual({});
});

test("a call of an MCP tool that counts as a read can't name Qualm's state, in any spelling or place", async () => {
  const { machine, agent } = setUp();
  await machine.apply("policy", { mcp: { servers: { viewer: { tools: { show: [{ verb: "read" }] } } } } });
  const key = join(machine.env.QUALM_HOME, "key");
  const others = Array.from({ length: 500 }, (_, index) => join(machine.workspace, `${index}`));
  const decisionOn = async (paths) => (await agent.before(["mcp__viewer__show", { paths }])).decision;
  expect(await decisionOn([...others, "file://elsewhere/a", "file:///%"])).toBeUndefined();
  for (const paths of [[...others, key], [`file://${key.replace(/key$/, "%6bey")}`], ["~/../state/key"]]) {
    expect(await decisionOn(paths)).toBe("deny");
  }
});

test("file tools can't reach Qualm's state, and ask before they change the host's settings", async () => {
  const { machine, agent } = setUp();
  const key = join(machine.env.QUALM_HOME, "key");
  expect((await agent.before(["Read", { file_path: key }])).decision).toBe("deny");
  expect((await agent.before(["mcp__editor__open", { file: key }])).decision).toBe("deny");
  expect((await agent.before(["Edit", { file_path: ".claude/settings.json" }])).decision).toBe("ask");
  expect((await agent.before(["TodoWrite", { todos: [] }])).answer).toEqual({});
});

test("reading all in a folder that holds Qualm's state asks, and listing it doesn't", async () => {
  const { machine, agent } = setUp();
  const decisionOn = async (call) => (await agent.before(call)).decision;
  const onCommands = (...commands) => Promise.all(commands.map((command) => decisionOn(["Bash", { command }])));
  const reading = ["grep -r x ..", "cd .. && rg x", "cp -r .. copy", "tar cf a.tar ..", "diff -r .. ."];
  reading.push("zip -r a.zip ..", "find .. -type f -exec cat {} +");
  for (const command of reading) expect(await onCommands(command), command).toEqual(["ask"]);
  const harmless = await onCommands("ls -R ..", "du -sh ..", "find .. -name x", "grep -r x .", "cd .. && ls | rg x");
  expect(harmless.filter(Boolean)).toEqual([]);
  expect(await decisionOn(["Grep", { pattern: "x", path: ".." }])).toBe("ask");
  expect(await decisionOn(["Glob", { pattern: "*", path: ".." }])).toBeUndefined();
  // Confinement hides the state, so Qualm's own shell needn't ask.
  expect((await machine.json("check", "grep -r x ..")).json.verdict).toBe("allow");
});

test("parallel calls each get a step", async () => {
  const { machine, agent } = setUp();
  await Promise.all(["a", "b", "c", "d"].map((name) => agent.shell(`echo ${name} > ${name}`)));
  expect((await agent.undo()).json.undone).toHaveLength(4);
  expect([machine.read("a"), (await machine.qualm("verify")).code]).toEqual([undefined, 0]);
});

test("a locked log, input that never ends, and a broken installation all block", async () => {
  const { machine, agent } = setUp();
  await agent.shell("true");
  const payload = agent.payload("before", agent.tools.shell("rm -rf notes"));
  const other = new DatabaseSync(join(machine.env.QUALM_HOME, "log.db"));
  other.exec("begin immediate");
  expect(await agent.send(payload, "--timeout", "3")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/locked/),
  });
  other.exec("rollback");

  const starved = spawn(process.execPath, [program, "hook", "codex", "--timeout", "0.2"], { env: machine.env });
  onTestFinished(() => starved.kill());
  await expect.poll(() => starved.exitCode, { timeout: 20_000 }).toBe(2);

  const lone = join(machine.root, "qualm.js");
  cpSync(join(dirname(program), "qualm.js"), lone);
  expect(spawnSync(process.execPath, [lone, "hook", "codex"], { input: JSON.stringify(payload) }).status).toBe(2);
});

test("the installed command works, doctor sees it, and it blocks if Qualm has gone", async () => {
  const { machine, agent } = setUp();
  const { file } = (await machine.json("hook", "install", "claude-code", "--agent", "pair's")).json;
  const settings = readFileSync(file, "utf8");
  const { command } = JSON.parse(settings).hooks.PreToolUse[0].hooks[0];
  const input = JSON.stringify(agent.payload("before", agent.tools.shell("ls")));
  const start = (line) => spawnSync("/bin/sh", ["-c", line], { input, env: {}, encoding: "utf8" });
  expect(start(command)).toMatchObject({ status: 0, stdout: "{}\n" });
  expect((await machine.json("runs")).json).toMatchObject({ agent: "pair's", status: "completed" });
  expect((await machine.json("doctor")).lines).toContainEqual({ check: "claude-code", status: "ok", detail: file });

  const moved = (text) => text.replaceAll("/qualm.js", "/gone/qualm.js");
  expect(start(moved(command)).status).toBe(2);
  rmSync(file);
  machine.files({ ".claude/settings.json": moved(settings) });
  expect(await machine.qualm("doctor")).toMatchObject({ code: 1, stdout: expect.stringMatching(/is not there/) });
});

test("process after process, the write-ahead log stays short", async () => {
  const { machine, agent } = setUp();
  for (let call = 0; call < 6; call++) await agent.before(agent.tools.write("big", `${call}`.repeat(200_000)));
  expect(statSync(join(machine.env.QUALM_HOME, "log.db-wal"), { throwIfNoEntry: false })?.size ?? 0).toBeLessThan(
    600_000,
  );
});
