import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { scratchFolder, writeFiles } from "./scratch.ts";

/** The built command. `npm test` builds it first. */
export const program = resolve(process.env.QUALM_TEST_BUILD ?? "dist", "qualm.js");

export const shell = (command, more = {}) => ({ tool: "shell", args: { command }, ...more });
export const write = (path, content, more = {}) => ({ tool: "fs.write", args: { path, content }, ...more });
export const eventually = (probe) => expect.poll(probe, { timeout: 40_000, interval: 20 });

/** A user's machine: a workspace, a folder outside it, a state folder, and the `qualm` command. */
export class Machine {
  constructor(env = {}) {
    this.root = scratchFolder();
    this.workspace = join(this.root, "app");
    mkdirSync(this.workspace);
    this.env = {
      PATH: process.env.PATH,
      HOME: join(this.root, "user"),
      QUALM_HOME: join(this.root, "state"),
      QUALM_USER: "operator",
      ...env,
    };
    this.isCluster = "QUALM_TEMPORAL_ADDRESS" in env;
    this.documents = 0;
  }

  files(files) {
    writeFiles(this.workspace, files);
    return this;
  }

  /** A file's text, or undefined if it isn't there. */
  read(name) {
    const path = join(this.workspace, name);
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  }

  /** Saves a plan, policy or fleet outside the workspace, and returns its path. */
  document(value) {
    const name = `document-${++this.documents}.${typeof value === "string" ? "yaml" : "json"}`;
    writeFiles(this.root, { [name]: typeof value === "string" ? value : JSON.stringify(value) });
    return join(this.root, name);
  }

  /** Starts the command. `done` gives its exit code, its output, and that output's JSON lines. */
  start(args, { input = "", env = {} } = {}) {
    const child = spawn(process.execPath, [program, ...args], { cwd: this.workspace, env: { ...this.env, ...env } });
    const seen = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        seen[stream] += text;
      });
    }
    child.stdin.on("error", () => {}).end(input);
    const done = once(child, "close").then(([code]) => {
      const isJson = args.includes("--json") || args.includes("--jsonl") || args[0] === "export";
      const lines =
        isJson && code !== null
          ? seen.stdout
              .split("\n")
              .filter(Boolean)
              .map((line) => JSON.parse(line))
          : [];
      return { code, ...seen, lines, json: lines[0] };
    });
    const kill = () => {
      child.kill("SIGKILL");
      return done;
    };
    onTestFinished(kill);
    return { child, seen, done, kill };
  }

  qualm(...args) {
    return this.start(args).done;
  }

  json(...args) {
    return this.qualm(...args, "--json");
  }

  run(steps, ...args) {
    return this.json("run", this.document({ steps }), ...args);
  }

  async apply(kind, value) {
    expect(await this.qualm(kind, "apply", this.document(value))).toMatchObject({ code: 0 });
  }

  async events(type, ...args) {
    return (await this.qualm("export", ...args)).lines.filter((event) => event.type === type);
  }

  async startWorker(env) {
    this.worker = this.start(["worker"], { env });
    const { seen } = this.worker;
    await eventually(() => seen.stderr).toContain("ready");
    return this.worker;
  }

  /** Starts a plan without waiting. `crash` kills whichever process drives it, and `resume` has another finish it. */
  async launch(steps) {
    const command = this.start(["run", this.document({ steps }), "--json"]);
    await eventually(() => command.seen.stderr).toMatch(/^Run \S+\n/m);
    const [, run] = /^Run (\S+)/m.exec(command.seen.stderr);
    const crash = () => Promise.all([this.isCluster && this.worker.kill(), command.kill()]);
    const resume = async () => {
      if (this.isCluster) await this.startWorker();
      return this.json("resume", run);
    };
    return { ...command, run, crash, resume };
  }
}

export const embedded = async (env) => new Machine(env);
