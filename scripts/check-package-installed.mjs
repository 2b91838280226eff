// What must hold of an installed copy of the package, however it got there.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const compiler = fileURLToPath(new URL("../node_modules/typescript/bin/tsc", import.meta.url));
const wanted = /^(?:package\.json|README\.md|LICENSE|(?:dist|docs|examples)\/.+)$/;
const unwanted = /\.(?:test\.\w+|map|cache|tsbuildinfo)$|(?:^|\/)\./;
const patienceMs = 180_000;

const consumer = `import { connect, type Run } from "qualm";
const qualm = await connect();
const run: Run = await qualm.run({ plan: { steps: [{ tool: "fs.write", args: { path: "sdk.txt", content: "sdk" } }] } });
// @ts-expect-error: this would pass if the types had come out as any.
run.status satisfies number;
await qualm.close();
`;

export async function execute(file, args, options) {
  return promisify(execFile)(file, args, { maxBuffer: 2 ** 26, ...options }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

/** `builtIn` is the folder of the checkout that the package was made from. */
export function checkContents(installed, builtIn) {
  const names = readdirSync(installed, { recursive: true }).filter(
    (name) => !name.startsWith("node_modules") && statSync(join(installed, name)).isFile(),
  );
  const textOf = (name) => readFileSync(join(installed, name), "latin1");
  const found = (isFault) => names.filter(isFault);
  assert.deepEqual(
    found((name) => !wanted.test(name) || unwanted.test(name)),
    [],
    "Users don't need these files",
  );
  const paths = [builtIn, join(homedir(), ".npm")];
  assert.deepEqual(
    found((name) => paths.some((path) => textOf(name).includes(`${path}/`))),
    [],
    "These name this machine's paths",
  );
  assert.deepEqual(
    found((name) => /(?:from ?|import\(|require\()"@qualm\//.test(textOf(name))),
    [],
    "These import a workspace",
  );
  assert.doesNotMatch(textOf("package.json"), /@qualm\//);
}

/** Runs the command in a new folder under `scratch`. `servers` are the variables of a cluster with an empty log. */
export async function checkCommand(program, scratch, servers) {
  const cwd = join(scratch, "workspace");
  mkdirSync(cwd);
  const env = { PATH: process.env.PATH, HOME: scratch, QUALM_HOME: join(scratch, "state") };
  const qualm = (args, more) => execute(program, args, { cwd, env: { ...env, ...more }, timeout: patienceMs });
  const serving = async (args, more, ready, work) => {
    const child = spawn(program, args, { cwd, env: { ...env, ...more }, timeout: patienceMs });
    const closed = once(child, "close");
    let output = "";
    await new Promise((resolve, reject) => {
      const hear = (text) => {
        output += text;
        if (ready.test(output)) resolve();
      };
      for (const stream of [child.stdout, child.stderr]) stream.on("data", hear);
      closed.then(() => reject(new Error(`qualm ${args[0]} ended early: ${output}`)), reject);
    });
    await work(ready.exec(output)[0]).finally(() => child.kill());
    assert.deepEqual(await closed, [0, null], output);
  };

  await qualm(["demo"]);
  // The hook is a bundle of its own, and finds the native modules and the SQL parser by itself.
  const call = { tool_name: "Bash", tool_input: { command: "psql -c 'drop table orders'" } };
  const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "check", cwd, ...call });
  assert.match(`${execFileSync(program, ["hook", "claude-code"], { cwd, env, input })}`, /permissionDecision.+orders/);
  await serving(["up", "--port", "0"], {}, /http:\S+(?=\n)/, async (url) => {
    for (const path of ["/healthz", "/"]) assert.equal((await fetch(url + path)).status, 200, path);
  });
  const cluster = { ...servers, QUALM_HOME: join(scratch, "cluster") };
  await serving(["worker"], cluster, /Worker ready/, () => qualm(["exec", "echo worker > worker.txt"], cluster));
  assert.equal(readFileSync(join(cwd, "worker.txt"), "utf8"), "worker\n");
}

/** Compiles a program against the SDK's types, strictly and with no other types installed, and runs it. */
export async function checkSdk(project, scratch) {
  const compilerOptions = { module: "nodenext", target: "es2022", strict: true, types: [], lib: ["esnext", "dom"] };
  writeFileSync(join(project, "consumer.mts"), consumer);
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["consumer.mts"] }));
  await execute(process.execPath, [compiler, "-p", project]);
  const env = { PATH: process.env.PATH, HOME: scratch, QUALM_HOME: join(scratch, "sdk") };
  await execute(process.execPath, ["consumer.mjs"], { cwd: project, env, timeout: patienceMs });
  assert.equal(readFileSync(join(project, "sdk.txt"), "utf8"), "sdk");
}
