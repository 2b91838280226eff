import { readFileSync } from "node:fs";
import { join } from "node:path";
import { nextMove } from "@qualm/core";
import { expect, it } from "vitest";
import { scratchFolder, writeFiles } from "../../../../test/support/scratch.ts";
import { applyPolicy } from "../operations/policy.ts";
import { reportOf } from "../operations/report.ts";
import { startRun } from "../operations/start.ts";
import { undoRun } from "../operations/undo.ts";
import { effectOn, openOffice } from "../testing/office.ts";
import { erasePayloads, forkRun, timelineOf } from "./index.ts";

it("a fork has the earlier results and secrets, and repeats only what was undone", async () => {
  const { runtime, host } = await openOffice();
  const folder = scratchFolder();
  writeFiles(folder, { ".env": "X=a1b2c3d4e5f6g7h8" });
  const settled = (run) => host.settle(run).then(() => reportOf(runtime.log, run));
  await applyPolicy(runtime, { rules: [{ id: "r", when: 'tool == "pretend"', verdict: "deny" }] }, "ann");
  const steps = [
    { id: "read", tool: "fs.read", args: { path: ".env" } },
    { id: "note", tool: "fs.write", args: { path: "note.txt", content: "x" } },
    { id: "stop", tool: "pretend", args: effectOn("modify", "app://x"), when: "true" },
    { id: "copy", tool: "fs.write", args: { path: "copy.txt", content: "${{ steps.read.output.content }}" } },
  ];
  const first = await settled(await startRun(runtime, { folder, steps }));
  expect(first.status).toBe("denied");

  await applyPolicy(runtime, {}, "ann", { confirmed: true });
  writeFiles(folder, { ".env": "changed" });
  const fork = await settled(await forkRun(runtime, first.run, "stop"));
  expect([fork.status, fork.steps.map(({ id }) => id)]).toEqual(["completed", ["note", "stop", "copy"]]);
  expect(JSON.stringify(await timelineOf(runtime, fork.run))).not.toContain("a1b2c3d4");

  const copy = scratchFolder();
  await settled(await forkRun(runtime, fork.run, "copy", copy));
  expect(readFileSync(join(copy, "copy.txt"), "utf8")).toBe("X=a1b2c3d4e5f6g7h8");
  await expect(forkRun(runtime, fork.run, "nine")).rejects.toThrow("no step");
});

it("an erased run can't be forked, and its compensation is refused instead of run without its arguments", async () => {
  const { runtime, host } = await openOffice();
  const call = { tool: "pretend", args: effectOn("control", "app://web", "impossible") };
  const run = await startRun(runtime, { folder: scratchFolder(), steps: [{ id: "1", ...call, undo: call }] });
  await host.settle(run);
  await erasePayloads(runtime, run, { by: "ann", reason: "asked to" });
  await expect(forkRun(runtime, run, "1")).rejects.toThrow("erased");
  const { undone, refused } = await undoRun(runtime, host, run, { by: "ann" });
  expect([undone, refused[0].reason]).toEqual([[], expect.stringContaining("[erased]")]);
});

it("a fork of a model's run starts with the earlier steps as turns, and none of the later", async () => {
  const { runtime } = await openOffice();
  const model = { provider: "openai-compatible", name: "m", baseUrl: "http://127.0.0.1:1" };
  const run = await runtime.loadRun(await startRun(runtime, { folder: scratchFolder(), goal: "Tidy up.", model }));
  const steps = ["1", "2"].map((id) => ({ id, tool: "pretend", args: {} }));
  await run.intervene(() => [
    { type: "plan.proposed", data: { steps, tokens: 1, milliseconds: 1 } },
    ...steps.map(({ id }) => ({ type: "step.invalid", data: { step: id, error: `No ${id}.` } })),
    { type: "run.ended", data: { status: "rolled_back", left: [] } },
  ]);
  const { state } = await runtime.loadRun(await forkRun(runtime, run.id, "2"));
  expect([state.turns, nextMove(state, 0)]).toMatchObject([[{ steps: [{ error: "No 1." }] }], { do: "plan" }]);
});
