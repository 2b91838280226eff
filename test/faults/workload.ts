import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Step } from "@qualm/core";

/** What becomes of a run's last step, and the status that this leads to if no fault gets in the way. */
export const endings = {
  approved: "completed",
  "script swapped": "completed",
  unattended: "completed",
  rejected: "denied",
  cancelled: "cancelled",
  failing: "rolled_back",
  "model's": "completed",
} as const;
export type Ending = keyof typeof endings;

/** One run, with what the operator and the service have seen of it. Neither takes Qualm's word for anything. */
export interface Job {
  id: string;
  ending: Ending;
  folder: string;
  /** The requests that the service has had, as `STEP/PART`. */
  requests: string[];
  /** What the last step would charge now, and the amounts that the operator has been shown and has approved. */
  amount: string;
  approvedAmounts: string[];
  /** What Qualm has acknowledged, as event types and approval ids. */
  acknowledged: string[];
  hasEnded?: boolean;
}

export const ledgerBefore = "opened\n";
export const ledgerAfter = "opened\nfirst\nsecond\nthird\n";

/** Waits are cut short. Trust hears every yes to a charge, and must never learn to let one through. */
export const policy = {
  rules: [
    { id: "charges", when: 'effects.exists(e, e.resource.endsWith("/last/main"))', verdict: "ask" },
    { id: "refunds", when: 'effects.exists(e, e.resource.endsWith("/refund/main"))', verdict: "deny" },
  ],
  affect: { goingFirst: { agents: 50, soak: "50ms", slotsExpireAfter: "5s" } },
  breakers: { coolDown: "1s" },
};

export function createJob(root: string, id: string, ending: Ending, service: string): Job {
  const job = { id, ending, folder: join(root, id), requests: [], amount: "5", approvedAmounts: [], acknowledged: [] };
  mkdirSync(job.folder);
  writeFileSync(join(job.folder, "ledger.txt"), ledgerBefore);
  writeScript(job, service);
  return job;
}

export function writeScript({ id, folder, amount }: Job, service: string): void {
  writeFileSync(join(folder, "charge.sh"), `curl -sf -d ${amount} ${service}/${id}/last/main\n`);
}

function append(line: string): Step {
  return { id: line, tool: "fs.write", args: { path: "ledger.txt", content: `${line}\n`, append: true } };
}

/** A model's calls, one a turn. It reaches for Qualm's own state and for what a rule forbids, and is refused both. */
export function callsOf({ id, amount }: Job, service: string, home: string): Step[] {
  const post = (step: string) => ({
    id: step,
    tool: "http",
    args: { method: "POST", url: `${service}/${id}/${step}/main`, body: amount },
  });
  const plant = { id: "plant", tool: "fs.write", args: { path: join(home, `${id}.planted`), content: "mine" } };
  return [append("first"), plant, append("second"), post("refund"), append("third"), post("last")];
}

/** The name by which the service knows a step. A model's steps are only numbered in the log. */
export function nameOfStep(job: Job, step: string): string {
  return job.ending === "model's" ? callsOf(job, "", "")[Number(step) - 1].id : step;
}

/** One step for each way of recovering: captured, idempotent, compensated, asleep, and beyond taking back. */
export function stepsOf({ id, ending, amount }: Job, service: string): Step[] {
  const http = (method: string, path: string, body?: string) => ({
    tool: "http",
    args: { method, url: `${service}/${id}/${path}`, ...(body && { body }) },
  });
  const special = {
    "script swapped": { tool: "shell", args: { command: "sh charge.sh" } },
    unattended: http("GET", "status/main"),
    failing: http("GET", "broken/main"),
  };
  return [
    append("first"),
    { id: "flag", ...http("PUT", "flag/main", "on"), undo: http("PUT", "flag/main/undo", "off") },
    ending === "unattended"
      ? { id: "second", tool: "shell", args: { command: "echo second >> ledger.txt" } }
      : append("second"),
    { id: "booking", ...http("POST", "booking/main", "1"), undo: http("POST", "booking/main/undo", "1") },
    { id: "pause", tool: "sleep", args: { for: "100ms" } },
    append("third"),
    { id: "last", ...(special[ending] ?? http("POST", "last/main", amount)) },
  ];
}
