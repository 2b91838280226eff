import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeWorld, scratchFolder, type World } from "../testing/world.ts";
import type { Analysis } from "./assess.ts";
import { shellTool } from "./tool.ts";

/** The context of a step whose analysis is given, so that no real service's client is needed. */
function analysedAs(world: World, part: Partial<Analysis>) {
  const notes: Analysis = { effects: [], pins: {}, needsNetwork: true, needsProcesses: false, caches: [], ...part };
  const assessment = { effects: notes.effects, notes };
  return { ...world, assessment, idempotencyKey: "key", signal: new AbortController().signal };
}

test("an inverse is built from what its probe prints", async () => {
  const world = makeWorld("echo 2 > replicas");
  const inverseWith = (probe: string) =>
    shellTool.inverse?.(
      { command: "scale 4" },
      analysedAs(world, { inverse: { probe, build: (was) => `scale ${was.trim()}` } }),
    );
  expect(await inverseWith("cat replicas")).toEqual({ tool: "shell", args: { command: "scale 2" } });
  expect(await inverseWith("cat missing")).toBeUndefined();
});

test("a readable client reaches a socket in the temp folder, through the layer", async () => {
  const socket = join(scratchFolder(), "socket");
  const server = createServer((connection) => connection.end("hello"));
  await once(server.listen(socket), "listening");
  onTestFinished(() => void server.close());

  const args = { command: `node -e 'net.connect("${socket}").pipe(process.stdout)'` };
  const context = analysedAs(makeWorld(), {});
  const capture = await shellTool.capture?.(args, context);
  const { output } = await shellTool.run(args, { ...context, capture, record: async () => {} });
  expect(output).toMatchObject({ stdout: "hello" });
});
