import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jetstream } from "@nats-io/jetstream";
import { publishedTypes } from "@qualm/bus";
import { connectToNats } from "@qualm/bus/connect";
import { runStream } from "@qualm/core";
import { type EventLog, verifyLog } from "@qualm/log";
import { replay, reportOf } from "@qualm/runtime";
import type { Rig } from "./rig.ts";
import { tally, until } from "./support.ts";
import { endings, type Job, ledgerAfter, ledgerBefore } from "./workload.ts";

/** Holds each run's status against its files and the service, and then checks the log as a whole. */
export async function audit({ runtime: { log }, jobs, servers, violations }: Rig) {
  const statuses: Record<string, number> = {};
  const detours: Record<string, number> = {};
  for (const job of jobs.values()) {
    const { status, reason, left, steps } = await reportOf(log, job.id);
    tally(statuses, status);
    if (status !== endings[job.ending])
      tally(detours, `${status}: ${left[0]?.reason ?? reason}`.replace(/\S*\/\S+/g, "…").slice(0, 160));
    const wrongs = [...mismatches(job, status, left), ...(await lostOrders(log, job))];
    const story = steps.map((step) => `${step.id} ${step.status}`).join(", ");
    violations.push(...wrongs.map((wrong) => `${wrong}: ${job.id} (${job.ending}) is ${status}, with ${story}`));
  }

  const { events, faults } = await verifyLog(log);
  const { decisions, changed } = await replay({ log }, {});
  violations.push(
    ...faults.map((fault) => `log: ${fault}`),
    ...changed.map(({ run, step, was, now }) => `replay: step ${step} of ${run} was ${was} and is ${now}`),
  );
  if (servers) violations.push(...(await unpublished(log, servers.env.QUALM_NATS_URL)));
  return { statuses, detours, events, decisions };
}

function* mismatches({ folder, ending, requests }: Job, status: string, left: unknown[]): Generator<string> {
  const ledger = readFileSync(join(folder, "ledger.txt"), "utf8");
  const has = (call: string): boolean => requests.includes(call);
  if (!ledgerAfter.startsWith(ledger)) yield `twice or out of order, in ${JSON.stringify(ledger)}`;
  if (status === "running" || status === "waiting") yield "stuck";
  else if (status === "needs_attention") {
    if (left.length === 0) yield "names nothing that it needs";
  } else if (status === "completed") {
    const charges = ending === "approved" || ending === "script swapped" || ending === "model's";
    const hasBooked = ending === "model's" || (has("flag/main") && has("booking/main"));
    const isDone = ledger === ledgerAfter && hasBooked && has("last/main") === charges;
    if (!isDone || has("flag/undo") || has("booking/undo") || endings[ending] !== status) yield "not done";
  } else {
    const isFlagOn = requests.findLast((call) => call.startsWith("flag/")) === "flag/main";
    const isBooked = has("booking/main") && !has("booking/undo");
    if (ledger !== ledgerBefore || isFlagOn || isBooked || has("last/main")) yield "not taken back";
  }
}

async function lostOrders(log: EventLog, { id, acknowledged }: Job): Promise<string[]> {
  const logged = new Set<string>();
  for await (const { type, data } of log.read(runStream(id)))
    logged.add(type === "approval.answered" ? data.approval : type);
  return acknowledged.filter((name) => !logged.has(name)).map((name) => `lost ${name}`);
}

/** Every event that is meant for NATS has to arrive there, whatever befell the server. */
async function unpublished(log: EventLog, url: string): Promise<string[]> {
  const missing = new Set<number>();
  for await (const { position } of log.after(0, publishedTypes)) missing.add(position);
  const connection = await connectToNats(url);
  const consumer = await jetstream(connection).consumers.get("QUALM");
  await consumer.consume({ callback: (message) => void missing.delete(message.json().position) });
  await until("the outbox", () => missing.size === 0).catch(() => {});
  await connection.close();
  return [...missing].map((position) => `lost: the event at ${position} never reached NATS`);
}
