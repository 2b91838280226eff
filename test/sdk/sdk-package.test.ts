import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { startScriptedModel } from "@qualm/planner/scripted";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { Machine, program, shell, write } from "../support/qualm.ts";
import { writeFiles } from "../support/scratch.ts";

const execute = promisify(execFile);
const frameworks = ["ai", "@ai-sdk", "@langchain", "@openai"];
const project = realpathSync(mkdtempSync(join(tmpdir(), "qualm-project-")));
const example = (name) => join(project, "examples", name);

// A user's project, outside the checkout: the packed package, and links to just the packages that npm would add.
beforeAll(async () => {
  const [source, installed] = [join(project, "source"), join(project, "node_modules/qualm")];
  cpSync(dirname(program), join(source, "dist"), { recursive: true });
  writeFiles(source, { "package.json": JSON.stringify(manifest) });
  const { stdout } = await execute("npm", ["pack", "--silent", "--ignore-scripts"], { cwd: source });
  mkdirSync(installed, { recursive: true });
  await execute("tar", ["xzf", join(source, stdout.trim()), "--strip-components=1", "-C", installed]);
  for (const name of [...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }), ...frameworks]) {
    mkdirSync(dirname(join(project, "node_modules", name)), { recursive: true });
    symlinkSync(resolve("node_modules", name), join(project, "node_modules", name));
  }
  cpSync("examples/sdk", join(project, "examples"), { recursive: true });
});
afterAll(() => rmSync(project, { recursive: true }));

const runExample = async (machine, name, env = {}) =>
  (await execute(process.execPath, [example(name)], { cwd: machine.workspace, env: { ...machine.env, ...env } }))
    .stdout;

test("the types resolve under strict tsc, and catch mistakes", async () => {
  const compilerOptions = { strict: true, module: "nodenext", target: "es2023", noEmit: true, types: [] };
  writeFiles(project, {
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["use.mts"] }),
    "use.mts": `
      import { connect, defineTool } from "qualm";
      import { z } from "zod";
      const tool = defineTool({
        name: "t", description: "", schema: z.object({ id: z.number() }),
        effects: ({ id }) => [{ verb: "modify", resource: "t://" + id.toFixed() }],
        capture: async ({ id }) => ({ was: id }),
        run: ({ id }) => id,
        // @ts-expect-error The capture's type reaches undo.
        undo: (saved) => saved.is,
      });
      const qualm = await connect({ tools: [tool] });
      const { status, steps } = await qualm.run({ goal: "g", maxTime: "5m" });
      const verb: string | undefined = steps[0]?.effects?.[0]?.verb;
      // @ts-expect-error There is no such status.
      status === "finished";
      // @ts-expect-error There is no such option.
      await qualm.undo("run", { dry: true });`,
  });
  const compiled = execute(process.execPath, [resolve("node_modules/typescript/bin/tsc"), "-p", project]);
  expect(await compiled.catch((failure) => failure)).toEqual({ stdout: "", stderr: "" });
});

test.each(["ai-sdk.mjs", "langgraph.mjs", "openai-agents.mjs"])(
  "%s: a delete is undone by the command, and a denial goes back to the model",
  async (name) => {
    const machine = new Machine().files({ "notes/old.md": "keep me" });
    const remove = (path) => ({ calls: [{ tool: "delete_note", args: { path } }] });
    const model = await startScriptedModel([remove("notes/old.md"), remove("../state/log.db"), "All tidy."]);
    onTestFinished(() => model.close());

    const output = await runExample(machine, name, { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "none", MODEL: "m" });
    expect(output).toMatch(/^All tidy\./);
    expect(model.requests.at(-1).results).toEqual([
      expect.stringContaining("Deleted notes/old.md."),
      expect.stringMatching(/not run \(denied\).*govern itself/),
    ]);
    expect(machine.read("notes/old.md")).toBeUndefined();
    expect(await machine.qualm("undo", /undo (\S+)/.exec(output)[1])).toMatchObject({ code: 0 });
    expect(machine.read("notes/old.md")).toBe("keep me");
  },
);

test("an agent in code acts and is taken back", async () => {
  const [done, undone] = (await runExample(new Machine(), "own-tools.mjs")).split("\n");
  expect(done).toMatch(/^flags.set completed, tickets.open completed .*"v2".*"open":true/);
  expect(undone).toMatch(/"v1".*"open":false/);
});

test("a plugin's tools and costs work in the command, a worker and a hook, and no step can edit its files", async () => {
  const machine = new Machine().files({
    "CHANGELOG.md": "# Changes\n",
    "ops/plugin.mjs": 'export { default } from "./parts.mts";',
    "ops/parts.mts": 'import plugin from "./more.mjs"; export default plugin as object;',
    "ops/more.mjs": `export { default } from ${JSON.stringify(example("plugin.mjs"))};`,
  });
  const env = { QUALM_PLUGINS: join(machine.workspace, "ops/plugin.mjs") };
  const steps = [{ tool: "changelog.add", args: { line: "One" } }];
  const purge = await machine.json("check", "acme purge-cache eu", "--plugin", "ops/plugin.mjs");
  expect(purge.json).toMatchObject({ verdict: "ask", effects: [{ resource: "acme://cdn/eu" }] });
  expect((await machine.run(steps)).code).toBe(2);

  await machine.startWorker(env);
  const { run } = (await machine.run(steps, "--plugin", env.QUALM_PLUGINS, "--detach")).json;
  await expect.poll(() => machine.read("CHANGELOG.md"), { timeout: 20_000 }).toBe("# Changes\n- One\n");

  const edits = [
    write("ops/more.mjs", ""),
    shell("rm -rf ops"),
    shell("echo >> ops/plugin.mjs"),
    write("ops/other", ""),
  ];
  const input = edits.map((edit) => JSON.stringify(edit)).join("\n");
  const { lines } = await machine.start(["check", "--jsonl"], { input }).done;
  expect(lines.map(({ verdict }) => verdict === "deny")).toEqual([true, true, true, false]);
  await machine.qualm("undo", run);
  expect(machine.read("CHANGELOG.md")).toBe("# Changes\n");

  const call = { tool_name: "Bash", tool_input: { command: "acme purge-cache eu" }, tool_use_id: "1" };
  const payload = { hook_event_name: "PreToolUse", session_id: "s", cwd: machine.workspace, ...call };
  const hook = await machine.start(["hook", "claude-code"], { input: JSON.stringify(payload), env }).done;
  expect(hook.stdout + hook.stderr).toContain("empties the CDN's cache");
  const relative = await machine.start(["runs"], { env: { QUALM_PLUGINS: "ops/plugin.mjs" } }).done;
  expect(relative).toMatchObject({ code: 2, stderr: expect.stringContaining("absolute") });
});
