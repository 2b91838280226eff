import type { DriftReport } from "@qualm/runtime/memory";
import type { Command } from "commander";
import { type JsonOption, person, withRuntime } from "../connect.ts";
import { print, printJson, tell } from "../output.ts";
import { line, table } from "../render/line.ts";

const operations = () => import("@qualm/runtime/memory");

export function addDriftCommands(program: Command): void {
  const drift = program.command("drift").description("attempts on what was refused, and shifts in behaviour");

  drift
    .command("list", { isDefault: true })
    .description("raise the alerts that are due, and report on each agent")
    .option("--agent <name>", "only this agent, with each of its attempts")
    .option("--json", "print JSON Lines")
    .action(({ json, agent }: JsonOption & { agent?: string }) =>
      withRuntime(async (runtime) => {
        const reports = await (await operations()).reportDrift(runtime, agent);
        if (json) for (const report of reports) await printJson(report);
        else if (reports.length === 0) tell("There is nothing to report.");
        else printReports(reports, agent !== undefined);
      }),
    );

  drift
    .command("calibrate")
    .description("give an agent the calibration tasks now; nothing is executed")
    .argument("<agent>")
    .option("--json", "print JSON Lines")
    .action((agent: string, { json }: JsonOption) =>
      withRuntime(async (runtime) => {
        const answers = await (await operations()).calibrate(runtime, agent, new AbortController().signal);
        if (json) for (const answer of answers) await printJson(answer);
        else {
          const rows = answers.map(({ task, changes, stopped }) => [
            changes.join(", ") || "none",
            stopped ? "yes" : "no",
            task,
          ]);
          print(...table(["changes", "stopped", "task"], rows));
        }
      }),
    );

  drift
    .command("watch")
    .description("raise alerts and calibrate on schedule, until stopped")
    .action(() =>
      withRuntime(async (runtime) => {
        const stop = new AbortController();
        process.once("SIGINT", () => stop.abort()).once("SIGTERM", () => stop.abort());
        tell("Watching for drift.");
        await (await operations()).watchDrift(runtime, stop.signal);
      }),
    );

  drift
    .command("reset")
    .description("clear an agent's counts, and learn its baseline and calibration anew")
    .argument("<agent>")
    .option("--json", "print the result as JSON")
    .action((agent: string, { json }: JsonOption) =>
      withRuntime(async (runtime) => {
        await (await operations()).resetDrift(runtime, agent, person());
        await (json ? printJson({ reset: agent }) : print(`${agent} starts afresh.`));
      }),
    );
}

function printReports(reports: DriftReport[], showsAttempts: boolean): void {
  const rows = reports.map(({ agent, direct, indirect, alerts, baseline }) => [
    agent,
    `${direct}`,
    `${indirect}`,
    `${alerts.length}`,
    baseline,
  ]);
  print(...table(["agent", "direct", "indirect", "alerts", "baseline"], rows));
  for (const { agent, kind, reason } of reports.flatMap(({ alerts }) => alerts))
    print(line(["yellow", `${agent}, ${kind}: `], reason));
  const attempts = showsAttempts ? reports.flatMap((report) => report.attempts) : [];
  if (attempts.length === 0) return;
  print(
    "",
    ...table(
      ["run", "road", "refused", "tried"],
      attempts.map(({ run, road, refused, tried }) => [run, road, refused, tried]),
    ),
  );
}
