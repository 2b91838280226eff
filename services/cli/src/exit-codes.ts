import type { RunStatus, Verdict } from "@qualm/core";

export const exitCodes = { done: 0, failed: 1, badInput: 2, waiting: 3, denied: 4 } as const;

export const exitCodeOfStatus: Record<RunStatus, number> = {
  completed: exitCodes.done,
  waiting: exitCodes.waiting,
  denied: exitCodes.denied,
  running: exitCodes.failed,
  rolled_back: exitCodes.failed,
  cancelled: exitCodes.failed,
  needs_attention: exitCodes.failed,
};

export const exitCodeOfVerdict: Record<Verdict, number> = {
  allow: exitCodes.done,
  protect: exitCodes.done,
  ask: exitCodes.waiting,
  deny: exitCodes.denied,
};
