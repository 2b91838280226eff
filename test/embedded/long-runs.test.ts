import { endedStepsKeptWhole } from "@qualm/core";
import { expect, it } from "vitest";
import { call, scriptedModel } from "../scenarios/goals.ts";
import { nap } from "../scenarios/orchestration.ts";
import { embedded, write } from "../support/qualm.ts";

it("a long run uses the result of a step that it has shed, and rolls that step back", async () => {
  const machine = (await embedded()).files({ "a.txt": "old", "name.txt": "missing.txt" });
  const read = (path, more) => ({ tool: "fs.read", args: { path }, ...more });
  const { json } = await machine.run([
    read("name.txt", { id: "name" }),
    write("a.txt", "new"),
    ...Array.from({ length: endedStepsKeptWhole + 10 }, () => read("a.txt", { when: "false" })),
    nap("1ms"),
    read("${{ steps.name.output.content }}"),
  ]);
  expect([json.status, json.steps.at(-1).args.path, machine.read("a.txt")]).toEqual([
    "rolled_back",
    "missing.txt",
    "old",
  ]);
});

it("a model's prompt stops growing, however many turns it takes", async () => {
  const pages = Array.from({ length: 60 }, (_, index) => [`${index}.txt`, `page ${index} `.repeat(1000)]);
  const machine = (await embedded()).files(Object.fromEntries(pages));
  const model = await scriptedModel(({ index }) =>
    index < pages.length ? call({ tool: "fs.read", args: { path: `${index}.txt` } }) : "Done.",
  );
  const { json } = await machine.json("run", "--goal", "Read.", "--model", "openai/scripted", "--base-url", model.url);
  const sizes = model.requests.map(({ body }) => JSON.stringify(body).length);
  expect([json.reason, sizes.length]).toEqual(["Done.", 61]);
  expect(Math.max(...sizes)).toBeLessThan(100_000);
});
