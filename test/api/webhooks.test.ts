import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { eventually, Machine, shell } from "../support/qualm.ts";
import { startService } from "../support/service.ts";
import { up } from "./api-support.ts";

const secret = `whsec_${Buffer.from("a key of twenty-four bytes").toString("base64")}`;
const trip = (machine, reason) => machine.qualm("breakers", "trip", "tool:http", reason);

test("notices are signed, and retried in order across a crash, from when the endpoint was added", async () => {
  let isDown = true;
  const taken = [];
  const receiver = await startService(({ body, headers }) => {
    if (isDown) return { status: 503 };
    if (body.includes("Unwelcome")) return { status: 400 };
    return void taken.push(new Webhook(secret).verify(body, headers));
  });
  const machine = new Machine({ QUALM_WEBHOOK_URL: `${receiver.url}/hook`, QUALM_WEBHOOK_SECRET: secret });
  await trip(machine, "Long ago");
  const server = await up(machine);
  const { approval } = await server.admin.run([shell("git push --force https://u:hunter2222@git.test/r")], "waiting");
  await eventually(() => receiver.requests.length).toBeGreaterThan(1);
  expect((await server.admin.get("/metrics")).body).toMatch(/^qualm_webhook_lag_seconds\{.*\} (?!0$)/m);
  await server.admin.post("/v1/breakers/trip", { breaker: "fleet", reason: "Unwelcome" });
  await server.kill();

  await trip(machine, "Meanwhile");
  isDown = false;
  await up(machine);
  await eventually(() => taken).toMatchObject([
    { type: "approval.requested", data: { approval, agent: "default" } },
    { type: "breaker.tripped", data: { reason: "Meanwhile" } },
  ]);
  expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(3);
  expect(JSON.stringify(receiver.requests)).not.toContain("hunter2222");
});

test("in Slack's form, an agent's text can't mention, link or hide anything", async () => {
  const receiver = await startService();
  const { admin } = await up(new Machine({ QUALM_SLACK_WEBHOOK_URL: receiver.url }));
  await admin.run([shell(`git push --force # <!channel> <https://a.test|ok> \u202e ${"&".repeat(5000)}`)], "waiting");
  await eventually(() => receiver.requests).toHaveLength(1);
  const { text, blocks } = JSON.parse(receiver.requests[0].body);
  expect(text).toMatch(/^Approval \S+ is needed$/);
  expect(blocks[1].text).toMatchObject({ type: "plain_text", text: expect.stringContaining("&lt;!channel&gt;") });
  expect(blocks[1].text.text).toMatch(/^[^<>\u202e]{1,3000}$/);
});

test("a webhook without its secret stops the server from starting", async () => {
  const { code, stderr } = await new Machine({ QUALM_WEBHOOK_URL: "http://127.0.0.1:1" }).qualm("up", "--port", "0");
  expect([code, stderr]).toEqual([2, expect.stringContaining("QUALM_WEBHOOK_SECRET")]);
});
