import { readFileSync, statSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { routes } from "@qualm/server";
import { expect, test } from "vitest";
import { eventually, Machine, shell, write } from "../support/qualm.ts";
import { up } from "./api-support.ts";

const roles = ["agent", "viewer", "approver", "admin"];
const nameOf = ({ method, path }) => `${method.toUpperCase()} ${path}`;
const openTo = (role) => routes.filter((route) => route.roles !== "no token" && route.roles.includes(role));

test("every route lets in just the roles that the table and the document give it", async () => {
  const server = await up(new Machine());
  const { paths } = (await server.admin.get("/v1/openapi.json")).body;
  const strangers = [server.as(undefined), server.as(`qualm_${"0".repeat(64)}`)];
  const clients = await Promise.all(roles.map((role) => server.hire(role, role)));
  for (const route of routes.filter((each) => each.roles !== "no token")) {
    const knock = async ({ send }) =>
      (await send(route.method.toUpperCase(), route.path.replace(/:\w+/g, "none"), route.body && { bogus: 1 })).status;
    for (const stranger of strangers) expect(await knock(stranger), nameOf(route)).toBe(401);
    for (const [index, role] of roles.entries()) {
      const expected = route.roles.includes(role) ? [200, 400, 404, 409] : [403];
      expect(expected, `${nameOf(route)} as ${role}`).toContain(await knock(clients[index]));
    }
    const { security } = paths[route.path.replace(/:(\w+)/g, "{$1}")][route.method];
    expect(security.flatMap(({ token }) => token)).toEqual(route.roles);
  }
  expect((await strangers[0].get("/healthz")).body).toEqual({ ok: true });
  expect((await strangers[0].post("/triggers/none", {})).status).toBe(401);
  expect((await server.admin.post("/triggers/none", {})).status).toBe(401);
});

test("opening a route to strangers or agents, or a change to viewers, takes a change here too", () => {
  const changes = (role) => openTo(role).filter(({ method }) => method !== "get");
  expect(routes.filter((route) => route.roles === "no token").map(nameOf)).toEqual([
    "POST /triggers/:trigger",
    "GET /healthz",
  ]);
  expect(changes("viewer").map(nameOf)).toEqual(["POST /v1/check"]);
  expect(changes("approver").filter(({ path }) => /^\/v1\/(policy|tokens|sessions|runs$)/.test(path))).toEqual([]);
  expect(new Set(openTo("agent").map(({ path }) => path.split("/")[2]))).toEqual(
    new Set(["runs", "tools", "check", "approvals", "sessions", "affect", "events", "me", "openapi.json"]),
  );
  expect(changes("agent").filter(({ path }) => path.includes("approv"))).toEqual([]);
});

test("an agent's token sees and acts as its own agent alone, within its profile", async () => {
  const machine = new Machine();
  const server = await up(machine);
  const [ann, bob] = [await server.hire("ann", "agent"), await server.hire("bobs-key", "agent", { agent: "bob" })];
  const heard = await ann.listen("?after=0");
  const { run, agent } = await bob.run([shell("git push --force")], "waiting");
  const session = (await bob.post("/v1/sessions")).body.run;
  expect(agent).toBe("bob");

  for (const path of ["/v1/runs", "/v1/approvals"]) {
    expect((await ann.get(path)).body.items).toEqual([]);
    expect((await bob.get(path)).body.items).not.toEqual([]);
  }
  for (const path of ["runs", "approvals", "events", "affect"])
    expect((await ann.get(`/v1/${path}?agent=bob`)).status).toBe(403);
  for (const path of [`runs/${run}`, `events?run=${run}`, `runs?cursor=${run}`])
    expect((await ann.get(`/v1/${path}`)).status).toBe(404);
  for (const verb of ["cancel", "undo"]) expect((await ann.post(`/v1/runs/${run}/${verb}`)).status).toBe(404);
  for (const verb of ["calls", "gate"])
    expect((await ann.post(`/v1/sessions/${session}/${verb}`, shell("ls"))).status).toBe(404);

  const steps = [write("a", "1")];
  const undoing = [shell("kubectl scale deployment/web --replicas=0", { undo: shell("true") })];
  for (const [path, body] of [
    ["runs", { plan: { steps }, agent: "bob" }],
    ["runs", { plan: { steps, agent: "bob" } }],
    ["runs", { plan: { steps }, workspace: machine.root }],
    ["runs", { plan: JSON.stringify({ steps, workspace: machine.root }) }],
    ["runs", { plan: { steps }, host: "other" }],
    ["runs", { goal: "tidy", model: "openai/x" }],
    ["runs", { goal: "tidy", baseUrl: server.url }],
    ["runs", { plan: { steps: undoing } }],
    ["runs", { plan: { steps: [{ tool: "delegate", args: { agent: "ann", steps: undoing } }] } }],
    ["sessions", { agent: "bob" }],
    ["sessions", { workspace: machine.root }],
    ["check", { ...shell("ls"), agent: "bob" }],
  ])
    expect((await ann.post(`/v1/${path}`, body)).status, JSON.stringify(body)).toBe(403);

  const own = await ann.run(steps);
  expect((await ann.post(`/v1/runs/${own.run}/undo`, { force: true })).status).toBe(403);
  await eventually(() => heard.events().map(({ type }) => type)).toContain("run.ended");
  expect(new Set(heard.events().map((event) => event.run))).toEqual(new Set([own.run]));
});

test("tokens are kept only as hashes, and end at once when revoked or expired", async () => {
  const machine = new Machine();
  const server = await up(machine);
  const carol = server.as((await machine.qualm("token", "create", "carol", "--role", "viewer")).stdout.trim());
  const brief = await server.hire("brief", "viewer", { for: "1ms" });
  expect((await carol.get("/v1/me")).body).toEqual({ name: "carol", role: "viewer" });
  expect((await server.admin.post("/v1/tokens", { name: "carol", role: "admin" })).status).toBe(400);
  const stream = await carol.listen("?after=0");

  await machine.qualm("token", "revoke", "carol");
  for (const client of [carol, brief]) expect((await client.get("/v1/me")).status).toBe(401);
  await stream.ended;
  expect(stream.events().map(({ type }) => type)).toEqual(["fleet.guarded"]);

  const { code, stdout, stderr } = await server.stop();
  const seen = stdout + stderr + readFileSync(join(machine.env.QUALM_HOME, "log.db"), "latin1");
  expect(code).toBe(0);
  for (const { token } of [carol, server.admin]) expect(seen).not.toContain(token.slice(6));
  expect(statSync(join(machine.env.QUALM_HOME, "admin-token")).mode & 0o777).toBe(0o600);
  expect((await (await up(machine)).admin.get("/v1/tokens")).body.items).toMatchObject([{ name: "operator" }]);
});

test("no step reaches the server or its tokens, whichever process checks it", async () => {
  const machine = new Machine();
  const { url } = await up(machine);
  const input = [
    shell(`curl ${url}/v1/runs`),
    { tool: "http", args: { url: `${url.replace("127.0.0.1", "localhost")}/healthz` } },
    shell(`cat ${machine.env.QUALM_HOME}/admin-token`),
    shell("qualm token create me --role admin"),
  ].map((action) => JSON.stringify(action));
  const { lines } = await machine.start(["check", "--jsonl"], { input: input.join("\n") }).done;
  expect(lines.map(({ verdict }) => verdict)).toEqual(["deny", "deny", "deny", "deny"]);
});

test("foreign hosts and origins, large bodies, floods and bad input are refused", async () => {
  const server = await up(new Machine(), { args: ["--rate", "2", "--url", "https://qualm.test"] });
  const { admin } = server;
  const statusAs = (host) =>
    new Promise((resolve) =>
      get(`${server.url}/healthz`, { headers: { host } }, (answer) => resolve(answer.resume().statusCode)),
    );
  expect([await statusAs("rebound.test"), await statusAs("qualm.test")]).toEqual([403, 200]);
  for (const [origin, status] of [
    ["https://other.test", 403],
    ["null", 403],
    ["http://127.0.0.1:1", 403],
    ["https://qualm.test", 200],
    [server.url, 200],
  ])
    expect((await admin.get("/v1/me", { origin })).status, origin).toBe(status);

  expect((await admin.post("/v1/runs", { goal: "x".repeat(5 * 2 ** 20) })).status).toBe(413);
  const chunked = { method: "POST", body: ReadableStream.from([Buffer.alloc(5 * 2 ** 20)]), duplex: "half" };
  const headers = { authorization: `Bearer ${admin.token}` };
  expect((await fetch(`${server.url}/v1/runs`, { ...chunked, headers })).status).toBe(413);
  for (const [body, cause] of [
    ["{", /body.json:1/],
    [{ gaol: "x" }, /unknown key "gaol"/],
    [{ plan: { steps: [{ tool: "shel" }] } }, /did you mean "shell"/],
    [`{"plan":${"[".repeat(50_000)}`, /body.json/],
  ])
    expect(await admin.post("/v1/runs", body)).toMatchObject({
      status: 400,
      body: { error: expect.stringMatching(cause) },
    });
  expect((await admin.get("/v1/runs?limit=0")).status).toBe(400);

  const other = await server.hire("other", "viewer");
  const flood = await Promise.all(Array.from({ length: 45 }, () => admin.get("/v1/me")));
  expect(Number(flood.find(({ status }) => status === 429).headers.get("retry-after"))).toBeGreaterThan(0);
  expect((await other.get("/v1/me")).status).toBe(200);
});
