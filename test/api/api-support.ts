import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createParser } from "eventsource-parser";
import { onTestFinished } from "vitest";
import { eventually } from "../support/qualm.ts";

/** Starts `qualm up` on a machine. `as(token)` gives a client, and `admin` is that of the first token. */
export async function up(machine, { args = [], env = {} } = {}) {
  const process = machine.start(["up", "--port", "0", "--json", ...args], { env });
  await eventually(() => process.seen.stdout || (process.child.exitCode && process.seen.stderr)).toMatch(/\n/);
  const { url } = JSON.parse(process.seen.stdout);
  const as = (token) => clientOf(url, token);
  const admin = as(readFileSync(join(machine.env.QUALM_HOME, "admin-token"), "utf8").trim());
  const hire = async (name, role, more) => as((await admin.post("/v1/tokens", { name, role, ...more })).body.token);
  const stop = () => {
    process.child.kill("SIGTERM");
    return process.done;
  };
  return { ...process, url, as, admin, hire, stop };
}

function clientOf(url, token) {
  const own = token ? { authorization: `Bearer ${token}` } : {};
  const send = async (method, path, body, headers) => {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const response = await fetch(url + path, { method, body: text, headers: { ...own, ...headers } });
    const type = response.headers.get("content-type") ?? "";
    const read = type.includes("json") ? "json" : "text";
    const answer = type.includes("event-stream") ? await response.body.cancel() : await response[read]();
    return { status: response.status, headers: response.headers, body: answer };
  };
  const get = (path, headers) => send("GET", path, undefined, headers);
  const post = (path, body, headers) => send("POST", path, body, headers);
  const reach = async (run, status) => {
    await eventually(async () => (await get(`/v1/runs/${run}`)).body.status).toBe(status);
    return (await get(`/v1/runs/${run}`)).body;
  };
  return {
    token,
    send,
    get,
    post,
    reach,
    run: async (steps, status = "completed", more = {}) =>
      reach((await post("/v1/runs", { plan: { steps }, ...more })).body.run, status),
    /** `messages` fills as they come, and `ended` resolves when the server ends the stream. */
    async listen(query = "", headers = {}) {
      const leaving = new AbortController();
      onTestFinished(() => leaving.abort());
      const response = await fetch(`${url}/v1/events${query}`, {
        headers: { ...own, ...headers },
        signal: leaving.signal,
      });
      const messages = [];
      const parser = createParser({ onEvent: (message) => messages.push(message) });
      const ended = response.body
        .pipeThrough(new TextDecoderStream())
        .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }))
        .catch(() => {});
      const events = () => messages.filter(({ event }) => !event).map(({ data }) => JSON.parse(data));
      return { messages, events, ended };
    },
  };
}
