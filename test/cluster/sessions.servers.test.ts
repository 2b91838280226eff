import { expect, test } from "vitest";
import { cluster } from "../support/cluster.ts";
import { CodingAgent } from "../support/hook.ts";

test("a worker undoes a session, but neither it nor `approve` or `resume` runs a session's call", async () => {
  const machine = (await cluster()).files({ "notes/a.txt": "first", "keep.txt": "kept" });
  await machine.apply("policy", { rules: [{ id: "keep", when: 'tool == "fs.write"', verdict: "ask" }] });
  const agent = new CodingAgent(machine, "gemini");
  await agent.shell("rm -rf notes");
  const write = agent.tools.write("keep.txt", "lost");
  const [, approval] = /qualm approve ([\w-]+)/.exec((await agent.before(write)).reason);
  expect(await machine.json("resume")).toMatchObject({ code: 3 });
  expect(await machine.json("approve", approval)).toMatchObject({ code: 0 });
  expect(await machine.events("step.started")).toHaveLength(1);
  expect((await agent.before(write)).answer).toEqual({});

  expect(await agent.undo()).toMatchObject({ code: 0, json: { refused: [] } });
  expect([machine.read("notes/a.txt"), machine.read("keep.txt")]).toEqual(["first", "kept"]);
  await agent.shell("rm -rf notes");
  expect((await agent.undo()).json.undone).toMatchObject([{ step: "3" }]);
});
