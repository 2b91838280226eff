import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { clip, type Effect, fileResource, InputError, type JsonObject, messageOf } from "@qualm/core";
import { checkArgs } from "@qualm/planner";
import type { CallResult } from "@qualm/server/shapes";
import { outputAsJson } from "./as-json.ts";
import type { Asking, Backend } from "./backend.ts";
import { isUntouched, type ToolDefinition } from "./definition.ts";
import { effectsOf } from "./effects.ts";
import { Http } from "./http.ts";
import type { RemoteOptions } from "./qualm.ts";
import type { Session } from "./session.ts";
import { watchEvents } from "./watch.ts";

interface Calling extends Asking {
  http: Http;
  run: string;
  signal?: AbortSignal;
}

/** The server takes bodies of 4 MiB, and a call that ran must be reported whatever it returned. */
const longestOutput = 500_000;

export async function openRemote({ url, token }: RemoteOptions): Promise<Backend> {
  if (!/^https?:$/.test(`${URL.parse(url)?.protocol}`) || !token)
    throw new InputError("Reaching a server takes its url, such as http://127.0.0.1:7878, and a token.");
  const base = url.replace(/\/+$/, "");
  const authorization = `Bearer ${token}`;
  const http = new Http((path, init) =>
    fetch(base + path, { ...init, headers: { ...init.headers, authorization } }).catch((error: Error) => {
      // All that `fetch` itself says is "fetch failed".
      if (init.signal?.aborted || !error.cause) throw error;
      throw new Error(`No answer from ${new URL(url).origin}: ${messageOf(error.cause)}`, { cause: error.cause });
    }),
  );
  await http.get("me");
  return { http, undoing: () => http, openSession: (options) => openSession(http, options), close: async () => {} };
}

async function openSession(http: Http, options: Asking): Promise<Session> {
  const { run } = await http.post<{ run: string }>("sessions", { agent: options.agent, name: options.name });
  return {
    run,
    call(tool, args, { signal } = {}) {
      const calling = { ...options, http, run, signal };
      if (typeof tool !== "string") return runHere(calling, tool.definition, args);
      return persist(calling, () => http.post(`sessions/${run}/calls`, { tool, args }));
    },
  };
}

async function runHere(calling: Calling, definition: ToolDefinition<unknown>, given: JsonObject): Promise<CallResult> {
  const { http, run, signal = new AbortController().signal } = calling;
  const action = { tool: definition.name, args: given, call: randomUUID() };
  let args: unknown;
  const result = await persist(calling, async () => {
    let effects: Effect[];
    try {
      args = checkArgs(definition, given);
      effects = await effectsHere(definition, args);
    } catch (error) {
      return failure(error);
    }
    return http.post(`sessions/${run}/gate`, { ...action, effects });
  });
  if (result.status !== "completed") return result;

  let ending = "succeeded";
  try {
    const context = { workspace: process.cwd(), idempotencyKey: `${run}-${result.step}`, signal };
    result.output = outputAsJson(await definition.run(args, context));
  } catch (error) {
    Object.assign(result, { status: "failed", error: messageOf(error) });
    ending = isUntouched(error) ? "refused" : "failed";
  }
  const text = JSON.stringify(result.output);
  const output = text.length > longestOutput ? clip(text, longestOutput) : result.output;
  await http.post(`sessions/${run}/reports`, { ...action, ending, output, error: result.error });
  return result;
}

/** Of a call that never reached the server. */
function failure(error: unknown): CallResult {
  return { status: "failed", step: "", output: null, error: messageOf(error), reasons: [] };
}

/** The server may be on another machine, so it can't capture this one's files. */
async function effectsHere(definition: ToolDefinition<unknown>, args: unknown): Promise<Effect[]> {
  const { files, others } = await effectsOf(definition, args);
  const onFiles = files.map(
    ({ use, path }): Effect => ({
      verb: use === "read" || use === "delete" ? use : "modify",
      resource: fileResource(resolve(path)),
      recovery: use === "read" ? "none-needed" : "impossible",
    }),
  );
  return [...onFiles, ...others];
}

/** Makes a call, and again whenever what it waited for has come. */
async function persist(calling: Calling, send: () => Promise<CallResult>): Promise<CallResult> {
  const { onAsk, wait, signal } = calling;
  if (signal?.aborted) return failure(signal.reason);
  for (let asked: string | undefined; ;) {
    const result = await send();
    if (result.status !== "waiting") return result;
    const { approval, until = Date.now() } = result;
    if (approval && approval.id !== asked) await onAsk(approval);
    asked = approval?.id;
    if (!wait) return result;
    if (!approval) await sleep(until - Date.now(), undefined, { signal }).catch(() => {});
    // A call that was rejected would, if it were sent again, be a new question.
    const refusal = approval && (await awaitAnswer(calling, approval.id, result.until));
    if (refusal) return { ...result, status: "rejected", error: refusal, approval: undefined };
    if (signal?.aborted) return result;
  }
}

/** Returns why not, if the answer is no. */
async function awaitAnswer({ http, run, signal }: Calling, id: string, until?: number): Promise<string | undefined> {
  const windowEnd = until === undefined ? [] : [AbortSignal.timeout(Math.max(0, until - Date.now()))];
  const either = AbortSignal.any([...windowEnd, ...(signal ? [signal] : [])]);
  let isAsked = false;
  for await (const event of watchEvents(http, { run, types: ["approval", "run.ended"], signal: either })) {
    const { approval, approved, by, reason, idle } = event.data as JsonObject;
    isAsked ||= approval === id;
    if (event.type === "approval.answered" && approval === id)
      return approved ? undefined : `Rejected by ${by}.${reason ? ` ${reason}` : ""}`;
    if (event.type === "run.ended" && isAsked && !idle) return "The session was taken back while it waited.";
  }
  return undefined;
}
