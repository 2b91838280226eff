import { connect } from "@qualm/sdk";
import { expect, onTestFinished, test } from "vitest";
import { up } from "../api/api-support.ts";
import { cluster } from "../support/cluster.ts";
import { eventually, write } from "../support/qualm.ts";
import { startService } from "../support/service.ts";

test("two servers on one cluster share runs, tokens and one delivery of each webhook", async () => {
  const [service, receiver] = [await startService(), await startService()];
  const machine = await cluster({ QUALM_SLACK_WEBHOOK_URL: receiver.url });
  const first = await up(machine);
  const second = await up(machine);
  const agent = await first.hire("janitor", "agent");
  const qualm = await connect({ url: second.url, token: agent.token });
  onTestFinished(() => qualm.close());

  const plan = { steps: [write("a", "1"), service.step("DELETE", "/1")] };
  const { run, approval } = await qualm.run({ plan, idempotencyKey: "one" });
  expect((await agent.post("/v1/runs", { plan }, { "idempotency-key": "one" })).body.run).toBe(run);
  await expect(qualm.approve(approval)).rejects.toMatchObject({ status: 403 });
  await first.admin.post(`/v1/approvals/${approval}/approve`);
  expect((await qualm.settle(run)).status).toBe("completed");
  expect(service.calls()).toEqual(["DELETE /1"]);
  await eventually(async () => (await second.admin.get("/metrics")).body).toMatch(/outbox_lag_seconds 0$.*\} 0$/ms);
  expect(receiver.requests).toHaveLength(2);

  await first.admin.send("DELETE", "/v1/tokens/janitor");
  await expect(qualm.show(run)).rejects.toMatchObject({ status: 401 });
  expect(await Promise.all([first.stop(), second.stop()])).toMatchObject([{ code: 0 }, { code: 0 }]);
});
