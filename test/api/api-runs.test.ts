import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually, Machine, shell, write } from "../support/qualm.ts";
import { startService } from "../support/service.ts";
import { up } from "./api-support.ts";

test("a key starts one run, which is listed in pages, previewed and undone", async () => {
  const machine = new Machine().files({ "a.txt": "old\n" });
  const { admin } = await up(machine);
  const start = (text) =>
    admin.post("/v1/runs", { plan: { steps: [write("a.txt", text)] } }, { "idempotency-key": "one" });
  const answers = await Promise.all([start("new\n"), start("new\n"), start("new\n")]);
  const { run } = answers[0].body;
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 201]);
  expect(answers.map(({ body }) => body.run)).toEqual([run, run, run]);
  expect((await start("other\n")).status).toBe(409);
  await admin.reach(run, "completed");

  const later = [];
  for (const name of ["b", "c"]) later.unshift((await admin.run([write(name, name)])).run);
  const first = (await admin.get("/v1/runs?limit=2")).body;
  expect(first.items.map((item) => item.run)).toEqual(later);
  expect((await admin.get(`/v1/runs?limit=1&cursor=${first.next}`)).body).toEqual({
    items: [expect.objectContaining({ run })],
  });

  expect((await admin.post(`/v1/runs/${run}/undo`, { dryRun: true })).body.undone[0].diff).toContain("+old");
  expect(machine.read("a.txt")).toBe("new\n");
  expect((await admin.post(`/v1/runs/${run}/undo`, { harm: "It broke the app." })).body.refused).toEqual([]);
  expect(machine.read("a.txt")).toBe("old\n");
  const [scar] = (await admin.get("/v1/scars")).body.items;
  expect((await admin.get("/v1/affect")).body.penalty).toBeGreaterThan(0);
  expect((await admin.post("/v1/scars/forgive", { id: run })).body).toEqual({ forgiven: [scar.id] });
  expect((await admin.post(`/v1/runs/${run}/cancel`)).status).toBe(409);
});

test("an approver answers once, under the token's name, and the metrics follow", async () => {
  const [machine, service] = [new Machine(), await startService()];
  const server = await up(machine);
  const dana = await server.hire("dana", "approver");
  const { run, approval } = await server.admin.run([service.step("DELETE", "/users/1")], "waiting");
  const doomed = await server.admin.run([write("a", "1"), service.step("DELETE", "/users/2")], "waiting");
  const page = (await dana.get("/v1/approvals?limit=1")).body;
  expect(page.items).toMatchObject([{ id: approval, verdict: "ask" }]);
  expect((await dana.get(`/v1/approvals?cursor=${page.next}`)).body.items).toMatchObject([{ id: doomed.approval }]);
  expect((await dana.get("/metrics")).body).toMatch(/^qualm_approvals_open 2$/m);

  expect((await dana.post(`/v1/approvals/${run}/approve`)).status).toBe(404);
  expect((await dana.post(`/v1/approvals/${approval}/approve`)).status).toBe(200);
  expect((await dana.post(`/v1/approvals/${approval}/reject`)).status).toBe(409);
  await dana.reach(run, "completed");
  await dana.post(`/v1/runs/${doomed.run}/cancel`);
  await dana.reach(doomed.run, "cancelled");
  expect(service.calls()).toEqual(["DELETE /users/1"]);
  expect(await machine.events("approval.answered")).toMatchObject([{ data: { by: "dana", approved: true } }]);

  expect((await dana.post(`/v1/runs/${run}/undo`)).body.refused).toHaveLength(1);
  await dana.post("/v1/breakers/trip", { breaker: "tool:http", reason: "An outage." });
  const { body: metrics } = await dana.get("/metrics");
  expect(metrics.split("\n")).toEqual(
    expect.arrayContaining([
      "qualm_approvals_open 0",
      "qualm_failed_rollbacks_total 1",
      'qualm_breakers_open{scope="tool",state="open"} 1',
      'qualm_runs_ended_total{status="cancelled"} 1',
    ]),
  );
  expect((await dana.post("/v1/breakers/reset", { breaker: "tool:http" })).body.state).toBe("closed");
  expect((await dana.get("/v1/breakers")).body.items).toEqual([]);
});

test("a client runs what the gate lets through, and its shell commands can be undone", async () => {
  const machine = new Machine().files({ "a.txt": "old" });
  const server = await up(machine);
  const agent = await server.hire("outsider", "agent");
  const { run } = (await agent.post("/v1/sessions", { name: "chat" })).body;
  const send = async (verb, body) => (await agent.post(`/v1/sessions/${run}/${verb}`, body)).body;

  expect(await send("gate", shell("echo new > a.txt"))).toMatchObject({ status: "completed" });
  writeFileSync(join(machine.workspace, "a.txt"), "new\n");
  await send("reports", { ...shell("echo new > a.txt"), ending: "succeeded" });
  expect(await send("calls", write("b.txt", "b"))).toMatchObject({ status: "completed" });
  expect((await agent.post(`/v1/runs/${run}/undo`)).body.refused).toEqual([]);
  expect([machine.read("a.txt"), machine.read("b.txt")]).toEqual(["old", undefined]);

  // The server holds no snapshot, whatever the client says.
  const mail = {
    tool: "crm.drop",
    args: {},
    effects: [{ verb: "delete", resource: "crm://all", recovery: "snapshot" }],
  };
  const { status, approval } = await send("gate", mail);
  expect(status).toBe("waiting");
  await server.admin.post(`/v1/approvals/${approval.id}/approve`);
  expect(await send("gate", mail)).toMatchObject({ status: "completed" });
  expect(await send("gate", { tool: "mystery", args: {} })).toMatchObject({ status: "waiting" });
  expect((await send("gate", { ...write("c", "c"), effects: [] })).error).toMatch(/tool of the server/);
});

test("a session goes on across two servers, and after an undo by the command", async () => {
  const machine = new Machine();
  const servers = [await up(machine), await up(machine)];
  const { run } = (await servers[0].admin.post("/v1/sessions")).body;
  const append = async (turn) => {
    const call = { tool: "fs.write", args: { path: "a", content: `${turn}`, append: true } };
    return (await servers[turn % 2].admin.post(`/v1/sessions/${run}/calls`, call)).body;
  };
  for (const turn of [1, 2, 3, 4]) expect(await append(turn)).toMatchObject({ status: "completed", step: `${turn}` });
  expect(machine.read("a")).toBe("1234");
  expect((await machine.qualm("undo", run)).code).toBe(0);
  for (const turn of [5, 6]) expect(await append(turn)).toMatchObject({ status: "completed", step: `${turn}` });
  expect(machine.read("a")).toBe("56");
  expect((await servers[0].admin.post(`/v1/runs/${run}/undo`)).body).toMatchObject({ undone: [{}, {}], refused: [] });
  expect(machine.read("a")).toBeUndefined();
});

test("the policy, fleet orders and triggers act through the API", async () => {
  const machine = new Machine({ ALERT_SECRET: "sixteen characters" });
  const trigger = {
    name: "alert",
    agent: "fixer",
    webhook: { secretEnv: "ALERT_SECRET" },
    steps: [write("fixed", "1")],
  };
  await machine.apply("fleet", { agents: [{ name: "fixer", workspace: "app" }], triggers: [trigger] });
  const { admin, as } = await up(machine);

  const policy = 'rules:\n  - { id: no-lists, when: tool == "fs.list", verdict: deny }';
  expect((await admin.send("PUT", "/v1/policy", { policy })).body).toEqual({ status: "current", version: 1 });
  const list = { agent: "fixer", tool: "fs.list", args: { path: "." } };
  expect((await admin.post("/v1/check", list)).body.verdict).toBe("deny");
  await admin.post("/v1/policy/revert", { confirmed: true });
  expect((await admin.post("/v1/check", list)).body.verdict).toBe("allow");
  expect((await admin.get("/v1/policy/versions")).body.items).toMatchObject([
    { version: 2, by: "operator" },
    { version: 1 },
  ]);

  expect((await admin.post("/v1/fleet/pause")).body.state).toBe("paused");
  const { status, body } = await as("sixteen").post(
    "/triggers/alert",
    {},
    { authorization: "Bearer sixteen characters" },
  );
  expect(status).toBe(202);
  await admin.reach(body.run, "waiting");
  expect((await admin.get("/v1/fleet")).body.agents).toMatchObject([{ state: "paused", runs: [{ run: body.run }] }]);
  await admin.post("/v1/fleet/resume");
  await admin.reach(body.run, "completed");
  expect(machine.read("fixed")).toBe("1");
});

test("a stream goes on after a restart with no event lost or doubled, and shutting down finishes the step in hand", async () => {
  const machine = new Machine();
  const server = await up(machine);
  const before = await server.admin.listen("?types=run,step");
  const plan = { steps: [shell("sleep 0.5"), ...Array.from({ length: 60 }, (_, index) => write(`f${index}`, "1"))] };
  const { run } = (await server.admin.post("/v1/runs", { plan })).body;
  await eventually(() => before.events().map(({ type }) => type)).toContain("step.started");
  expect((await server.stop()).code).toBe(0);
  await before.ended;

  const { admin } = await up(machine);
  await admin.reach(run, "completed");
  const after = await admin.listen("?types=run,step", { "last-event-id": before.messages.at(-1).id });
  await eventually(() => after.events().at(-1)?.type).toBe("run.ended");
  const logged = (await machine.qualm("export", run)).lines.filter(({ type = "" }) => /^(run|step)\./.test(type));
  expect([...before.events(), ...after.events()].map(({ version }) => version)).toEqual(
    logged.map(({ version }) => version),
  );
  expect(logged.map(({ type }) => type)).not.toContain("step.reset");
  expect((await admin.get("/v1/events?after=999999")).status).toBe(409);
});
