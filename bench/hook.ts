import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sessionIdOf } from "@qualm/gateway/hook";
import { openRuntime, openSession } from "@qualm/runtime";
import { type Figure, percentile } from "../packages/lab/src/bench/figure.ts";
import { fetchPackage } from "./fetch-package.ts";
import { onScratchMachine, program, type ScratchMachine } from "./scratch-machine.ts";

const rounds = 30;
const longSessionCalls = 5000;
/** They are only shown to the hooks, and never run. */
const commands = ["git status", "rm -rf notes", "git push --force origin main"];

/** Whole processes, taking turns so that a busy machine slows them alike. */
export function measure(): Promise<Figure[]> {
  const peer = join(fetchPackage("cc-safety-net", "2.4.5"), "dist/bin/cc-safety-net.js");
  return onScratchMachine(async (machine) => {
    const { cwd } = machine;
    mkdirSync(join(cwd, "notes"));
    writeFileSync(join(cwd, "notes/a.txt"), "a");
    writeFileSync(join(cwd, "empty.cjs"), "");
    await fillSession(machine, "long");

    const samples = new Map<string, number[]>();
    const time = (name: string, args: string[], payload: object): void => {
      const start = performance.now();
      const { status, stderr } = spawnSync(process.execPath, args, { ...machine, input: JSON.stringify(payload) });
      if (status !== 0) throw new Error(`${name} failed: ${stderr}`);
      samples.set(name, [...(samples.get(name) ?? []), performance.now() - start]);
    };
    const qualm = [program, "hook", "claude-code"];
    for (let round = 0; round < rounds; round++) {
      time("Node alone", ["empty.cjs"], {});
      time("the command `qualm check`", [program, "check", "git status"], {});
      for (const command of commands) {
        const call = { cwd, tool_name: "Bash", tool_input: { command }, tool_use_id: `${round} ${command}` };
        const before = { ...call, session_id: "short", hook_event_name: "PreToolUse" };
        time(`${command}: cc-safety-net`, [peer, "hook", "--coding-cli"], before);
        time(`${command}: Qualm`, qualm, before);
        if (command !== commands[0]) continue;
        time(`${command}: Qualm, after the call`, qualm, { ...before, hook_event_name: "PostToolUse" });
        time(`${command}: Qualm, ${longSessionCalls} calls into a session`, qualm, { ...before, session_id: "long" });
      }
    }
    return [...samples].map(([name, times]) => ({ case: `hook, ${name}`, value: percentile(times, 0.5), unit: "ms" }));
  });
}

async function fillSession({ cwd, env }: ScratchMachine, conversation: string): Promise<void> {
  const runtime = await openRuntime({ env });
  const agent = "claude-code";
  const id = sessionIdOf(agent, agent, conversation);
  const session = await openSession(runtime, { id, agent, folder: cwd, kind: agent });
  for (let call = 0; call < longSessionCalls; call++) await session.call({ tool: "fs.list", args: {} });
  await runtime.close();
}
