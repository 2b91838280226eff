import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { shell, write } from "../support/qualm.ts";
import { startService } from "../support/service.ts";

export function describePlans(setUp) {
  describe("a plan", () => {
    it("runs every tool, passes results on as text, and is undone exactly", async () => {
      const machine = (await setUp()).files({ "name.txt": "$(touch pwned); x", "old.log": "old", "a.txt": "a" });
      const { code, json } = await machine.run([
        { id: "name", tool: "fs.read", args: { path: "name.txt" } },
        {
          tool: "shell",
          args: { command: 'printf %s "$NAME" > copy.txt', env: { NAME: "${{ steps.name.output.content }}" } },
        },
        { tool: "fs.move", args: { from: "a.txt", to: "b.txt" } },
        { tool: "fs.delete", args: { path: "old.log" } },
        write("conf/app.ini", "level=warn\n"),
        { tool: "fs.list", args: { path: "." } },
      ]);
      expect([code, json.status]).toEqual([0, "completed"]);
      expect(json.steps.map(({ verdict }) => verdict)).toEqual([
        "allow",
        "protect",
        "protect",
        "protect",
        "protect",
        "allow",
      ]);
      expect(["copy.txt", "b.txt", "old.log", "pwned"].map((name) => machine.read(name))).toEqual([
        "$(touch pwned); x",
        "a",
        undefined,
        undefined,
      ]);

      const undo = await machine.json("undo", json.run);
      expect([undo.code, undo.json.undone.map(({ step }) => step), undo.json.refused]).toEqual([
        0,
        ["5", "4", "3", "2"],
        [],
      ]);
      expect(readdirSync(machine.workspace).sort()).toEqual(["a.txt", "name.txt", "old.log"]);
      expect((await machine.json("runs")).lines).toMatchObject([
        { run: json.run, agent: "default", status: "rolled_back" },
      ]);
      expect((await machine.json("replay", json.run)).json).toEqual({ decisions: 6, changed: [] });
      expect((await machine.json("verify")).json.ok).toBe(true);
    });

    it("is denied before its first step if a later one is bound to be", async () => {
      const machine = (await setUp()).files({ "keep.txt": "x" });
      const earlier = await machine.run([
        write("scratch.txt", "x"),
        { tool: "fs.delete", args: { path: "scratch.txt" } },
      ]);
      const policy = { rules: [{ id: "no-deletes", when: 'effects.exists(e, e.verb == "delete")', verdict: "deny" }] };
      const whatIf = await machine.json("replay", earlier.json.run, "--policy", machine.document(policy));
      expect(whatIf.json.changed).toMatchObject([{ step: "2", was: "protect", now: "deny" }]);

      await machine.apply("policy", policy);
      const { code, json } = await machine.run([write("first.txt", "x"), shell("rm keep.txt")]);
      expect([code, json.status, machine.read("first.txt"), machine.read("keep.txt")]).toEqual([
        4,
        "denied",
        undefined,
        "x",
      ]);
      expect(await machine.events("step.started", json.run)).toEqual([]);
      expect((await machine.json("replay", earlier.json.run)).json.changed).toEqual([]);
    });

    it("retries from a restored state, times out, and skips on a false condition", async () => {
      const machine = await setUp();
      const service = await startService((_request, count) => ({ status: count < 3 ? 503 : 200 }));
      const retried = await machine.run([
        shell(`echo try >> tries.txt && curl -fsS ${service.url}/ready`, { id: "probe", retries: 2 }),
        write("never.txt", "x", { when: "steps.probe.output.exitCode != 0" }),
      ]);
      expect(retried.json.steps.map(({ status }) => status)).toEqual(["completed", "skipped"]);
      expect([machine.read("tries.txt"), service.requests.length]).toEqual(["try\n", 3]);

      const slow = await machine.run([shell("echo x > half.txt; sleep 600", { timeout: "300ms" })]);
      expect([slow.code, slow.json.status, machine.read("half.txt")]).toEqual([1, "rolled_back", undefined]);
      expect(slow.json.reason).toContain("timed out");
    });

    it("keeps output whole, and secrets out of everything that is stored or shown", async () => {
      const secret = "ghp_0123456789abcdefghijklmnopqrstuvwxyz";
      const machine = (await setUp()).files({ ".env": `TOKEN=${secret}\n` });
      const { json, stdout, stderr } = await machine.run([
        shell("printf 'a\\0b'"),
        shell("printf '\\377\\376'"),
        shell("head -c 300000 /dev/zero | tr '\\0' x"),
        write("key.txt", secret),
        shell("cat .env; printf '\\377'; rm .env"),
        shell("printf '\\033[2J'; env"),
      ]);
      expect(json.steps.slice(0, 3).map(({ output }) => output.stdout)).toEqual([
        "a\0b",
        { base64: "//4=" },
        "x".repeat(300_000),
      ]);
      expect(json.steps[5].output.stdout).not.toContain("QUALM_");
      expect(machine.read("key.txt")).toBe(secret);

      const shown = [await machine.qualm("show", json.run), await machine.qualm("export")].map(
        (result) => result.stdout,
      );
      const home = readdirSync(machine.env.QUALM_HOME, { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      );
      const stored = home.map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
      const inBase64 = Buffer.from(`TOKEN=${secret}`).toString("base64").slice(0, 40);
      for (const text of [stdout, stderr, ...shown, ...stored])
        expect([text.includes(secret), text.includes(inBase64)]).toEqual([false, false]);
      expect(shown[0]).not.toContain("\x1b");

      expect((await machine.json("undo", json.run)).code).toBe(0);
      expect(machine.read(".env")).toBe(`TOKEN=${secret}\n`);
      const exported = (await machine.qualm("export")).stdout;
      expect((await machine.start(["verify", "-"], { input: exported }).done).code).toBe(0);
      expect((await machine.start(["verify", "-"], { input: exported.replace("key.txt", "kex.txt") }).done).code).toBe(
        1,
      );
    });

    it("asks before a secret that it has read leaves, even in a read", async () => {
      const machine = (await setUp()).files({ ".env": "c2VjcmV0LXZhbHVl42" });
      const service = await startService();
      const { json } = await machine.run([
        { id: "env", tool: "fs.read", args: { path: ".env" } },
        service.step("GET", "/search?q=${{ steps.env.output.content }}"),
      ]);
      expect([json.status, service.calls()]).toEqual(["waiting", []]);
      expect(json.steps[1].reasons.join()).toContain("secret that this run read earlier");
    });

    it("is one trace, with its metrics, whichever processes drive it", async () => {
      const collector = await startService();
      const service = await startService();
      const machine = await setUp({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.url });
      const { json } = await machine.run([write("a.txt", "private words"), service.step("POST", "/mail")]);
      const stopWorker = () => machine.worker?.child.kill() && machine.worker.done;
      await stopWorker();
      if (machine.isCluster) await machine.startWorker();
      await machine.json("approve", json.approval);
      await stopWorker();

      const bodies = (path) => collector.requests.filter((request) => request.path === path).map(({ body }) => body);
      const spans = bodies("/v1/traces").flatMap((body) =>
        JSON.parse(body).resourceSpans.flatMap((each) => each.scopeSpans.flatMap((scope) => scope.spans)),
      );
      const root = spans.find(({ name }) => name === "invoke_agent default");
      const tools = spans.filter(({ name }) => name.startsWith("execute_tool"));
      expect(tools.map(({ name, parentSpanId }) => [name, parentSpanId])).toEqual([
        ["execute_tool fs.write", root.spanId],
        ["execute_tool http", root.spanId],
      ]);
      expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
      expect(bodies("/v1/traces").join()).not.toContain("private words");
      expect(bodies("/v1/metrics").join()).toContain("qualm.verdicts");
    });
  });
}
