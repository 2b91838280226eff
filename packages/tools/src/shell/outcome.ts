import { clip, messageOf, type Outcome, type StepContext } from "@qualm/core";
import { textOrBase64 } from "../bytes.ts";
import type { Execution } from "../confinement/execute.ts";
import type { Reach } from "./reach.ts";

export type ShellOutput = {
  exitCode: number;
  stdout: ReturnType<typeof textOrBase64>;
  stderr: ReturnType<typeof textOrBase64>;
  /** Present when a stream was longer than the bound, and only its start was kept. */
  droppedBytes?: number;
};

export function outputOf({ exitCode, stdout, stderr, droppedBytes }: Execution): ShellOutput {
  const output = { exitCode, stdout: textOrBase64(stdout), stderr: textOrBase64(stderr) };
  return droppedBytes > 0 ? { ...output, droppedBytes } : output;
}

/** The end of what the command complained of. */
export function complaintOf({ stderr }: Execution): string {
  return stderr.subarray(-4096).toString().trim();
}

function hintFor(
  complaint: string,
  { isConfined, isUnreadable, hasHost, hasNetwork }: Reach,
  workspace: string,
): string {
  if (!isConfined || hasHost) return "";
  const isAboutWorkspace = complaint.split(/['"‘’]|: /).some((part) => part === workspace || part === `${workspace}/`);
  if (isAboutWorkspace && /read-only file system|EROFS|resource busy|EBUSY/i.test(complaint))
    return " (it ran confined: to remove or move the workspace itself, use a plain `rm` or `mv` as a step of its own)";
  if (/read-only file system|EROFS/i.test(complaint)) return " (it ran confined: name further paths in `writes`)";
  const wantsNetwork = /network is unreachable|ENETUNREACH|EAI_AGAIN|name resolution|connection refused|ECONNREFUSED/i;
  const isCutOff = isUnreadable && !hasNetwork && wantsNetwork.test(complaint);
  return isCutOff ? " (it ran confined: set `network` if it needs more than its own loopback)" : "";
}

export function stopped({ reason }: AbortSignal): string {
  return `The command was stopped: ${messageOf(reason)}`;
}

export function uncapturable(cause: string): Pick<Outcome, "captureFailure"> & { error: string } {
  const error = `Nothing was changed, since it could not be captured. ${cause}. Name its large paths in \`writes\` to ask.`;
  return { error, captureFailure: cause };
}

export function outcomeOf(execution: Execution, reach: Reach, { signal, workspace }: StepContext): Outcome {
  const output = outputOf(execution);
  if (execution.exitCode === 0) return { ok: true, output };
  if (signal.aborted) return { ok: false, output, error: stopped(signal) };
  const complaint = complaintOf(execution);
  const lastLine = complaint && `: ${clip(complaint.split("\n").at(-1) ?? "", 300)}`;
  return {
    ok: false,
    output,
    error: `Exit code ${execution.exitCode}${lastLine}${hintFor(complaint, reach, workspace)}`,
  };
}
