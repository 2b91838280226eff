import { expect, it } from "vitest";
import { call, describeGoals, scriptedModel } from "../scenarios/goals.ts";
import { cluster } from "../support/cluster.ts";
import { write } from "../support/qualm.ts";
import { activitiesIn } from "../support/temporal.ts";

describeGoals(cluster);

it("a model's turns and their steps share an activity", async () => {
  const machine = await cluster();
  const model = await scriptedModel([call(write("a.txt", "a")), call(write("b.txt", "b")), "Done."]);
  const { json } = await machine.json("run", "--goal", "Write.", "--model", "openai/scripted", "--base-url", model.url);
  expect([json.status, machine.read("b.txt")]).toEqual(["completed", "b"]);
  // On a slow machine, an ordinary activity takes over from the local one.
  expect([["local plan"], ["local plan", "plan"]]).toContainEqual(await activitiesIn(machine, json.run));
});
