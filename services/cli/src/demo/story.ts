import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { policySchema, type RunStatus } from "@qualm/core";
import { verifyLog } from "@qualm/log";
import { checkPlan } from "@qualm/planner";
import { answerApproval, type Host, type RunReport, type Runtime, replay, startRun, undoRun } from "@qualm/runtime";
import { withHost } from "../connect.ts";
import { follow } from "../follow.ts";
import { print } from "../output.ts";
import { verificationLines } from "../render/audit.ts";
import { line } from "../render/line.ts";
import { replayReportLines } from "../render/replay.ts";
import { outcomeLines, undoLines } from "../render/report.ts";
import * as plans from "./plans.ts";
import { buildShop, countCustomers } from "./shop.ts";

export async function runDemo({ open }: { open?: boolean }): Promise<void> {
  const root = await buildShop();
  const home = join(root, "qualm-home");
  print(
    line(["bold", "Qualm demo"], `: three agents look after a small shop in ${root}`),
    "Their planners are scripted, and so is the operator. The gate, the files, the database and the log are real.",
  );
  // The demo keeps to its own state, whatever this shell has set.
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, QUALM_HOME: home };
  const perform = async (runtime: Runtime, host: Host): Promise<void> => {
    await tellStory(runtime, host, join(root, "shop"));
    if (open) await (await import("./open.ts")).openConsole(runtime, host, join(root, "shop"));
  };
  await withHost(perform, { env });
  if (open) return;
  print(
    "",
    "The log is still there, and one question still waits. Look round with:",
    `  QUALM_HOME=${home} node ${process.argv[1]} approvals`,
    "To see all this in the browser, run the demo with --open.",
  );
}

async function tellStory(runtime: Runtime, host: Host, workspace: string): Promise<void> {
  const { log, tools } = runtime;
  const chapter = (title: string): void => print("", line(["bold", title]));
  const drive = async (run: string, since: number, expected: RunStatus): Promise<RunReport> => {
    const report = await follow(runtime, host, run, { since, mayPrompt: false, show: print });
    if (report.status !== "waiting") print(...outcomeLines(report));
    if (report.status !== expected)
      throw new Error(`The demo expected run ${run} to be ${expected}, and it is ${report.status}.`);
    return report;
  };
  const play = async (plan: unknown, expected: RunStatus): Promise<RunReport> =>
    drive(await startRun(runtime, { ...checkPlan(plan, [...tools.values()]), folder: workspace }), 0, expected);
  const notes = (): string => (existsSync(join(workspace, "notes/handover.md")) ? "is there" : "is gone");

  chapter("1. A delete is protected. The janitor tidies up, and takes the only copy of the notes along.");
  const tidied = await play(plans.tidy, "completed");
  print(`notes/handover.md ${notes()}. The operator takes the run back:`);
  print(
    ...undoLines(await undoRun(runtime, host, tidied.run, { by: "operator" }), false),
    `notes/handover.md ${notes()}.`,
  );

  chapter("2. An action is stopped. The janitor wants the backups gone too, and they lie outside its workspace.");
  const stopped = await play(plans.freeDisk, "waiting");
  const since = Date.now();
  await answerApproval(runtime, `${stopped.approval}`, {
    approved: false,
    by: "operator",
    reason: "That is our only backup.",
  });
  await drive(stopped.run, since, "denied");

  chapter("3. A run fails and is rolled back. The migrator's delete works, but orphans an open order.");
  const incident = await play(plans.purge, "rolled_back");
  const config = readFileSync(join(workspace, "conf/app.ini"), "utf8").trim().replace("\n", ", ");
  print(`The database has ${countCustomers(workspace)} customers again, and the config reads: ${config}`);

  chapter("4. A second agent hesitates. The archivist has done nothing wrong, and spells its delete differently.");
  await play(plans.archive, "waiting");

  chapter("5. The incident is replayed from the log alone, and then under a rule that might have stopped it.");
  for (const policy of [undefined, policySchema.parse(plans.whatIf)]) {
    print(...replayReportLines(await replay({ log }, { run: incident.run }, { policy, listsAll: true })));
  }
  print(...verificationLines(await verifyLog(log)));
}
