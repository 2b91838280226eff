import { isChange } from "@qualm/core";
import type { ApprovalReport, CallReport } from "@qualm/runtime";
import { actionLines, effectLines } from "./call.ts";
import { type Line, line } from "./line.ts";

export function approvalLines(approval: ApprovalReport): Line[] {
  const { id, run, agent, workspace, kind, step, reasons, claim, later, until } = approval;
  const subject = kind === "plan" ? "its plan" : `step ${step}`;
  return [
    line(["yellow", `Approval ${id}`], `: agent ${agent} asks about ${subject}, in ${workspace}`),
    ...(kind === "plan" ? [] : callLines("", approval)),
    ...(claim ? [line(["dim", "  It says: "], claim.reason)] : []),
    ...reasons.map((reason) => line("  ", ["bold", reason])),
    ...(until ? [line(`  It runs at ${until} unless it is rejected.`)] : []),
    ...(later.length > 0 && kind !== "plan" ? [line(["dim", "  Approving the whole plan also covers:"])] : []),
    ...later.flatMap((call) => callLines(`step ${call.step}: `, call)),
    ...(kind === "plan" ? [line(["dim", `  qualm show ${run} lists every step.`])] : []),
  ];
}

function callLines(label: string, call: CallReport): Line[] {
  return [
    ...actionLines(label, call),
    ...(call.undo ? actionLines("undo: ", call.undo) : []),
    ...(call.verify ? actionLines("verify: ", call.verify) : []),
    ...effectLines(call.effects?.filter(isChange) ?? []),
  ];
}
