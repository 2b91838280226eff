import { qualm } from "./command.ts";
import { contentOf, type OpenWay, readCall, writeCall } from "./way.ts";

const waitingExitCode = 3;

export const openCli: OpenWay = async (machine) => {
  const json = (args: string[], input?: object, exitCode?: number) =>
    JSON.parse(qualm(machine, [...args, "--json"], JSON.stringify(input), exitCode));
  const lineCount = async (args: string[], input: object[] = []): Promise<number> =>
    qualm(machine, args, input.map((line) => `${JSON.stringify(line)}\n`).join("")).split("\n").length - 1;
  const run = (steps: object[], exitCode?: number) => json(["run", "-"], { steps }, exitCode);
  return {
    check: async (command) => json(["check", command]).verdict,
    shell: async (command) => json(["exec", command]),
    write: async (path, content) => run([writeCall(path, content)]),
    read: async (path) => contentOf(run([readCall(path)]).steps[0].output),
    writeWhenApproved: async (path, content) =>
      json(["approve", run([writeCall(path, content)], waitingExitCode).approval]),
    plan: async (steps) => run(steps).run,
    undo: async (id) => json(["undo", id]).undone.length,
    show: async (id) => json(["show", id]).steps.length,
    events: (id) => lineCount(["log", id, "--json", "--limit", "1000000"]),
    runs: () => lineCount(["runs", "--json"]),
    newestRuns: (count) => lineCount(["runs", "--json", "--limit", `${count}`]),
    approvals: () => lineCount(["approvals", "--json"]),
    replay: async () => json(["replay"]).decisions,
    export: () => lineCount(["export"]),
    verify: async () => json(["verify"]).streams,
    applyPolicy: async (policy) => json(["policy", "apply", "-"], policy).version,
    evaluateTrust: (history) => lineCount(["trust", "eval", "-", "--json"], history),
    checkMemories: (texts) =>
      lineCount(
        ["memory", "check", "--jsonl"],
        texts.map((text) => ({ text })),
      ),
  };
};
