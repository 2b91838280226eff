import { objections } from "@qualm/core";
import { type Answer, answerApproval, listApprovals, type RunReport, rootOf } from "@qualm/runtime";
import { type Command, Option } from "commander";
import { type JsonOption, person, withHost, withReadOnlyRuntime } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { conclude, follow } from "../follow.ts";
import { print, printJson, tell } from "../output.ts";
import { approvalLines } from "../render/approval.ts";

type AnswerOptions = JsonOption & Pick<Answer, "reason" | "objection" | "done"> & { plan?: boolean };

export function addApprovalCommands(program: Command): void {
  program
    .command("approvals")
    .description("list the questions that wait for a person")
    .option("--json", "print JSON Lines")
    .action(({ json }: JsonOption) =>
      withReadOnlyRuntime(async ({ log }) => {
        let count = 0;
        for await (const approval of listApprovals(log)) {
          if (json) await printJson({ ...approval, approval: approval.id });
          else print(...(count > 0 ? [""] : []), ...approvalLines(approval));
          count++;
        }
        if (count === 0 && !json) tell("Nothing is waiting.");
      }),
    );

  program
    .command("approve")
    .description("say yes, and continue the run")
    .argument("<id>")
    .option("--plan", "also approve the later steps that were shown")
    .option("--done", "for an unknown outcome: the step took effect, so don't run it again")
    .option("--reason <text>", "why")
    .option("--json", "print the result as JSON")
    .action(async (id: string, options: AnswerOptions) => {
      process.exitCode = await conclude(await answer(id, true, options), options);
    });

  program
    .command("reject")
    .description("say no: a plan rolls back, and a model plans again")
    .argument("<id>")
    .option("--reason <text>", "why, for the planner and for the log")
    .addOption(
      new Option("--objection <kind>", "only dangerous is learned (default: read from the reason)").choices(objections),
    )
    .option("--json", "print the result as JSON")
    .action(async (id: string, options: AnswerOptions) => {
      const exitCode = await conclude(await answer(id, false, options), options);
      // That the run is denied is just what was asked for.
      process.exitCode = exitCode === exitCodes.denied ? exitCodes.done : exitCode;
    });
}

function answer(
  id: string,
  approved: boolean,
  { json, plan, done, reason, objection }: AnswerOptions,
): Promise<RunReport> {
  return withHost(async (runtime, host) => {
    const since = Date.now();
    const run = await answerApproval(runtime, id, { approved, by: person(), wholePlan: plan, done, reason, objection });
    if (rootOf(run) !== run) await host.wake(run);
    return follow(runtime, host, rootOf(run), { json, since });
  });
}
