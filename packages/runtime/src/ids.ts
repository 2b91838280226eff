import { randomBytes } from "node:crypto";

// Ids say where they belong, so that nothing needs an index: a child's begins with its parent's, and so does an approval's.

/** Sorts by time. */
export function newRunId(): string {
  return `${Date.now().toString(36)}${randomBytes(4).toString("hex")}`;
}

export function childRunId(parent: string, stepNumber: number, retry: number): string {
  return `${parent}.${stepNumber}${retry > 0 ? `r${retry}` : ""}`;
}

export function rootOf(run: string): string {
  return run.replace(/\..*/, "");
}

export function approvalId(run: string, number: number): string {
  return `${run}-a${number}`;
}

export function runOfApproval(approval: string): string {
  return approval.replace(/-a\d+$/, "");
}
