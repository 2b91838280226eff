import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Action } from "@qualm/core";
import type { CallResult, Look, Page, Run, UndoReport } from "@qualm/server/shapes";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { program } from "../scratch-machine.ts";
import { qualm } from "./command.ts";
import { contentOf, type OpenWay, readCall, shellCall, withStatus, writeCall } from "./way.ts";

export const openHttp: OpenWay = async (machine) => {
  const token = qualm(machine, ["token", "create", "bench", "--role", "admin"]).trim();
  const args = [program, "up", "--port", "0", "--json"];
  const server = spawn(process.execPath, args, { ...machine, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(server, "exit");
  const [line] = await Promise.race([once(server.stdout, "data"), exited]);
  if (server.exitCode !== null) throw new Error(`qualm up exited with ${server.exitCode}.`);
  const { url } = JSON.parse(`${line}`);

  const send = async (path: string, body?: object, method = body ? "POST" : "GET"): Promise<Response> => {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`${url}/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    if (response.ok) return response;
    throw new Error(`${method} ${path} got ${response.status}: ${await response.text()}`);
  };
  const json = async <Result>(...request: Parameters<typeof send>) => (await (await send(...request)).json()) as Result;
  const settle = ({ run }: { run: string }) => json<Run>(`runs/${run}?waitMs=60000`);
  const run = async (steps: object[]) => settle(await json("runs", { plan: { steps } }));
  const countAll = async (path: string, cursor = ""): Promise<number> => {
    const { items, next } = await json<Page<unknown>>(`${path}?limit=1000${cursor}`);
    return items.length + (next ? await countAll(path, `&cursor=${encodeURIComponent(next)}`) : 0);
  };
  let session: { run: string } | undefined;
  const call = async (action: Action) => {
    session ??= await json<{ run: string }>("sessions", {});
    return withStatus("completed", await json<CallResult>(`sessions/${session.run}/calls`, action));
  };

  return {
    check: async (command) => (await json<Look>("check", shellCall(command))).verdict,
    shell: (command) => call(shellCall(command)),
    write: (path, content) => call(writeCall(path, content)),
    read: async (path) => contentOf((await call(readCall(path))).output),
    async writeWhenApproved(path, content) {
      const { approval } = withStatus("waiting", await run([writeCall(path, content)]));
      withStatus("completed", await settle(await json(`approvals/${approval}/approve`, {})));
    },
    plan: async (steps) => withStatus("completed", await run(steps)).run,
    undo: async (id) => (await json<UndoReport>(`runs/${id}/undo`, {})).undone.length,
    show: async (id) => (await json<Run>(`runs/${id}`)).steps.length,
    async events(id) {
      const text = (await send(`events?run=${id}&after=0`)).body?.pipeThrough(new TextDecoderStream());
      let count = 0;
      for await (const { event, data } of text?.pipeThrough(new EventSourceParserStream()) ?? []) {
        if (event !== undefined) continue;
        count++;
        if (JSON.parse(data).type === "run.ended") break;
      }
      return count;
    },
    runs: () => countAll("runs"),
    newestRuns: async (count) => (await json<Page<unknown>>(`runs?limit=${count}`)).items.length,
    approvals: () => countAll("approvals"),
    applyPolicy: async (policy) => (await json<{ version: number }>("policy", { policy }, "PUT")).version,
    pid: server.pid,
    close() {
      server.kill();
      return exited;
    },
  };
};
