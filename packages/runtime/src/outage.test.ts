import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { runStream } from "@qualm/core";
import { expect, it, vi } from "vitest";
import { scratchFolder } from "../../../test/support/scratch.ts";
import { listApprovals, reportOf } from "./operations/report.ts";
import { startRun } from "./operations/start.ts";
import { isOutage } from "./outage.ts";
import { pretend } from "./testing/fleet-history.ts";
import { effectOn, openOffice } from "./testing/office.ts";

const coded = (code) => Object.assign(new Error("It went wrong."), { code });
const change = effectOn("modify", "app://shop/price");

/** Fails the first append that holds an event of the type, either before or after it commits. */
function failOnce(log, type, { isCommitted, error = coded("ECONNRESET"), meanwhile = async () => {} }) {
  const append = log.append.bind(log);
  const spy = vi.spyOn(log, "append").mockImplementation(async (stream, head, events, secrets) => {
    if (!events.some((event) => event.type === type)) return append(stream, head, events, secrets);
    spy.mockRestore();
    if (isCommitted) await append(stream, head, events, secrets);
    await meanwhile(stream);
    throw error;
  });
}

async function stepEvents(log, run) {
  const types = [];
  for await (const { type } of log.read(runStream(run))) if (type.startsWith("step.")) types.push(type.slice(5));
  return types;
}

it("tells an outage from a fault that waiting won't mend", () => {
  for (const code of ["ECONNREFUSED", "57P01", "53100", "08006", "ENOSPC"])
    expect(isOutage(coded(code)), code).toBe(true);
  for (const code of ["23505", "28P01", "42P01", "EACCES"]) expect(isOutage(coded(code))).toBe(false);
  const [ioErrorWrite, corrupt] = [778, 11].map((errcode) => Object.assign(coded("ERR_SQLITE_ERROR"), { errcode }));
  expect([ioErrorWrite, corrupt].map(isOutage)).toEqual([true, false]);
  expect([new Error("Connection terminated unexpectedly"), new Error("No key.")].map(isOutage)).toEqual([true, false]);
});

it("takes a locked or full SQLite file for an outage, and its other refusals for faults", () => {
  const path = join(scratchFolder(), "app.db");
  using first = new DatabaseSync(path);
  using second = new DatabaseSync(path);
  first.exec("create table t (a unique); insert into t values (1); pragma max_page_count = 3");
  const isOutageOf = (database, sql) => {
    try {
      database.exec(sql);
    } catch (error) {
      return isOutage(error);
    }
  };
  expect(isOutageOf(first, "insert into t values (1)")).toBe(false);
  expect(isOutageOf(first, "select * from missing")).toBe(false);
  expect(isOutageOf(first, "insert into t values (zeroblob(100000))")).toBe(true);
  first.exec("begin immediate");
  expect(isOutageOf(second, "insert into t values (2)")).toBe(true);
});

it.each([false, true])("keeps a known outcome, once, when its commit fails (committed: %s)", async (isCommitted) => {
  const { runtime, run } = await openOffice();
  failOnce(runtime.log, "step.finished", { isCommitted });
  const report = await run("clerk", { ...change, note: "password=hunter2hunter2" });
  expect(report.status).toBe("completed");
  expect(await stepEvents(runtime.log, report.run)).toEqual(["checked", "started", "finished"]);
});

it.each([false, true])("checks a step again if its intent met an outage (committed: %s)", async (isCommitted) => {
  const { runtime, run } = await openOffice();
  const acts = vi.spyOn(pretend, "run").mockClear();
  failOnce(runtime.log, "step.started", { isCommitted });
  const report = await run("clerk", change);
  expect([report.status, acts.mock.calls.length]).toEqual(["completed", 1]);
  expect((await stepEvents(runtime.log, report.run)).join(" ")).toBe("checked started reset checked started finished");
});

it("does not take another driver's events for its own", async () => {
  const { runtime, run } = await openOffice();
  const ended = { type: "run.ended", data: { status: "needs_attention", left: [] } };
  failOnce(runtime.log, "step.started", { meanwhile: (stream) => runtime.log.appendAtEnd(stream, ended) });
  await expect(run("clerk", change)).rejects.toThrow("Another process has taken over");
});

it("gives up at once on an error that is no outage", async () => {
  const { runtime, run } = await openOffice();
  failOnce(runtime.log, "step.started", { error: coded("42P01") });
  await expect(run("clerk", change)).rejects.toThrow("It went wrong.");
});

it("does not call a step untouched when an earlier attempt may have taken effect", async () => {
  const { runtime, host } = await openOffice();
  const steps = [{ id: "1", tool: "pretend", args: effectOn("modify", "app://shop/flag", "impossible") }];
  const id = await startRun(runtime, { folder: scratchFolder(), steps });
  await host.settle(id);
  const run = await runtime.loadRun(id);
  const asked = { step: "1", approval: `${id}-a1`, kind: "step" };
  await run.intervene(() => [
    { type: "approval.answered", data: { ...asked, approved: true, by: "operator", expiresAt: Date.now() + 600_000 } },
    { type: "step.started", data: { step: "1", part: "main", home: runtime.homeId(), idempotent: true } },
  ]);
  vi.spyOn(pretend, "run").mockResolvedValueOnce({ ok: false, output: null, untouched: true, error: "Refused." });
  await host.settle(id);
  expect(await reportOf(runtime.log, id)).toMatchObject({
    status: "needs_attention",
    left: [{ reason: expect.stringContaining("may have taken effect") }],
  });
});

it("lists the questions of more runs than fit in one batch, oldest first", async () => {
  const { runtime, host } = await openOffice();
  const folder = scratchFolder();
  const steps = [{ id: "1", tool: "pretend", args: effectOn("delete", "app://shop/ledger", "impossible") }];
  const runs = Array.from({ length: 250 }, (_, index) => `run${1000 + index}`);
  await Promise.all(runs.map(async (id) => host.settle(await startRun(runtime, { id, folder, steps }))));
  const listed = [];
  for await (const { run } of listApprovals(runtime.log)) listed.push(run);
  expect(listed).toEqual(runs);
});
