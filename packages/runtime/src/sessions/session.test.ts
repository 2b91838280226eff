import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runStream } from "@qualm/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { scratchFolder } from "../../../../test/support/scratch.ts";
import { EmbeddedHost } from "../embedded-host.ts";
import { answerApproval } from "../operations/answer.ts";
import { reportOf, unfinishedRuns } from "../operations/report.ts";
import { undoRun } from "../operations/undo.ts";
import { openRuntime } from "../runtime.ts";
import { openSession } from "./session.ts";

const write = (path, content) => ({ tool: "fs.write", args: { path, content } });
const mail = { tool: "mail", args: { to: "ops" } };

function toolOf(name, effect, run) {
  const effects = [{ resource: `tool:${name}`, ...effect }];
  return { name, description: name, schema: z.looseObject({}), assess: () => ({ effects }), run: vi.fn(run) };
}

const reader = (run) => toolOf("look", { verb: "read", recovery: "none-needed" }, run);
const look = { tool: "look", args: {} };

async function setUp() {
  const root = scratchFolder();
  const folder = join(root, "app");
  mkdirSync(folder);
  const mailer = toolOf("mail", { verb: "send", recovery: "impossible" }, async () => ({ ok: true, output: "sent" }));
  const connect = async () => {
    const runtime = await openRuntime({ env: { QUALM_HOME: join(root, "state") } });
    onTestFinished(() => runtime.close());
    return runtime;
  };
  const open = async (runtime) => openSession(runtime, { id: "chat", folder, kind: "sdk", tools: [mailer] });
  const [runtime, operator] = [await connect(), await connect()];
  return {
    session: await open(runtime),
    mailer,
    operator,
    connect,
    open,
    read: (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : undefined),
    answer: (id, approved) => answerApproval(operator, id, { approved, by: "operator" }),
    undo: () => undoRun(operator, new EmbeddedHost(operator), "chat", { by: "operator" }),
    status: async () => (await reportOf(operator.log, "chat")).status,
  };
}

test("a session is completed between calls, takes text as text, and rolls nothing back on a failure", async () => {
  const { session, read, status, operator } = await setUp();
  const text = ["$", "{{ steps.1.output }} $", "{{"].join("");
  expect(await session.call(write("a", text))).toMatchObject({ status: "completed", step: "1" });
  expect(await session.call({ tool: "fs.read", args: { path: "missing" } })).toMatchObject({ status: "failed" });
  expect(await session.call({ tool: "nothing", args: {} })).toMatchObject({ error: expect.stringMatching(/no tool/) });
  expect(await session.call(write("../state/log.db", ""))).toMatchObject({ status: "denied" });
  expect([read("a"), await status(), await unfinishedRuns(operator.log)]).toEqual([text, "completed", []]);
});

test("a call that can't wait picks up its approval when it is made again, once, and no host runs it", async () => {
  const { session, mailer, answer, status, operator } = await setUp();
  const { approval } = await session.call(mail);
  expect((await session.call(mail)).approval.id).toBe(approval.id);
  expect(await status()).toBe("waiting");
  await answer(approval.id, true);
  await new EmbeddedHost(operator).settle("chat");
  expect((await session.call({ ...mail, args: { to: "all" } })).status).toBe("waiting");
  expect(mailer.run).not.toHaveBeenCalled();
  expect(await session.call(mail)).toMatchObject({ status: "completed", output: "sent", step: "1" });
  expect((await session.call(mail)).status).toBe("waiting");
  expect(mailer.run).toHaveBeenCalledOnce();
});

test("a call that waits holds up no other, and hears the answer", async () => {
  const { session, answer } = await setUp();
  const onAsk = vi.fn();
  const waiting = session.call(mail, { wait: true, onAsk });
  await expect.poll(() => onAsk.mock.calls.length).toBe(1);
  expect((await session.call(write("a", "1"))).status).toBe("completed");
  await answer(onAsk.mock.calls[0][0].id, false);
  expect((await waiting).status).toBe("rejected");
  expect((await session.call(mail, { onAsk: ({ id }) => answer(id, true) })).status).toBe("completed");
});

test("a signal ends a wait, and keeps a call from starting", async () => {
  const { session, read } = await setUp();
  expect((await session.call(mail, { wait: true, signal: AbortSignal.timeout(100) })).status).toBe("waiting");
  expect((await session.call(write("a", "1"), { signal: AbortSignal.abort() })).status).toBe("failed");
  expect(read("a")).toBeUndefined();
});

test("overlapping calls from two processes each get a step, and are all undone", async () => {
  const { session, open, connect, read, undo } = await setUp();
  const sessions = [session, await open(await connect())];
  const results = await Promise.all(
    Array.from({ length: 30 }, (_, index) => sessions[index % 2].call(write(`f${index % 5}`, `${index}`))),
  );
  expect(new Set(results.map(({ step, status }) => status === "completed" && step)).size).toBe(30);
  expect((await undo()).refused).toEqual([]);
  expect(read("f0")).toBeUndefined();
});

test("undo withdraws open questions, and the session goes on afterwards", async () => {
  const { session, read, undo, status } = await setUp();
  await session.call(write("a", "1"));
  const waiting = session.call(mail, { wait: true });
  await expect.poll(status).toBe("waiting");
  expect(await undo()).toMatchObject({ undone: [{ step: "1" }], refused: [] });
  expect([read("a"), await status()]).toEqual([undefined, "rolled_back"]);
  await session.call(write("b", "2"));
  expect([read("b"), await status(), (await waiting).status]).toEqual(["2", "completed", "failed"]);
  expect(await undo()).toMatchObject({ undone: [{ step: "3" }], refused: [] });
});

test("an undo that is asked for during a call happens when the call ends", async () => {
  const { session, read, undo } = await setUp();
  await session.call(write("a", "1"));
  const tool = reader(async () => ({ ok: true, output: await undo().catch(({ message }) => message) }));
  expect((await session.call(look, { tool })).output).toMatch(/is logged/);
  expect(read("a")).toBeUndefined();
});

test("a new process reads only the end of a long session, and still knows its questions and secrets", async () => {
  const { session, open, connect, operator } = await setUp();
  const secret = "hunter2hunter2hunter2";
  const { approval } = await session.call(mail);
  await session.call(look, { tool: reader(async () => ({ ok: true, output: { password: secret } })) });
  for (let call = 0; call < 100; call++) await session.call({ tool: "fs.list", args: {} });

  const runtime = await connect();
  const reveal = vi.spyOn(runtime.log, "reveal");
  const again = await open(runtime);
  expect((await operator.log.head(runStream("chat"))).version).toBeGreaterThan(400);
  expect(reveal.mock.calls.length).toBeLessThan(60);
  expect((await again.call(mail)).approval.id).toBe(approval.id);
  expect((await again.call({ tool: "mail", args: { text: secret } })).reasons.join()).toMatch(/sends a secret/);
  expect(JSON.stringify(await runtime.log.snapshots.load("session-1/chat"))).not.toContain(secret);
});
