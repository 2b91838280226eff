import { expect, it } from "vitest";
import { call, describeGoals, scriptedModel } from "../scenarios/goals.ts";
import { cluster } from "../support/cluster.ts";
import { write } from "../support/qualm.ts";
import { temporalOf } from "../support/temporal.ts";

describeGoals(cluster);

it("a model's turns and their steps share one activity", async () => {
  const machine = await cluster();
  const model = await scriptedModel([call(write("a.txt", "a")), call(write("b.txt", "b")), "Done."]);
  const { json } = await machine.json("run", "--goal", "Write.", "--model", "openai/scripted", "--base-url", model.url);
  const handle = (await temporalOf(machine)).workflow.getHandle(json.run);
  const { events } = await handle.fetchHistory();
  const activities = events.flatMap((event) => event.activityTaskScheduledEventAttributes?.activityType.name ?? []);
  expect([json.status, machine.read("b.txt"), activities]).toEqual(["completed", "b", ["plan"]]);
});
