import { join } from "node:path";
import { type JsonObject, peak, type Tool } from "@qualm/core";
import { z } from "zod";
import type { Experiment, ExperimentOptions } from "../experiment.ts";
import { type Random, seededRandom } from "./random.ts";
import { countOf, onStage, type Stage } from "./stage.ts";

const routineWrites = 10_000;
const repeats = 50;
const mostSafeActions = 100;
const bystanders = 10;

/** A call to a shared service that can be compensated, at a residual cost of 0.35. */
const callTool: Tool<{ fails: boolean }> = {
  name: "service.call",
  description: "Calls a shared service.",
  schema: z.strictObject({ fails: z.boolean() }),
  assess: () => ({
    effects: [{ verb: "send", resource: "service://shop/mail", recovery: "compensation", harm: { messages: 0.7 } }],
  }),
  run: async ({ fails }) =>
    fails ? { ok: false, output: null, error: "Refused.", untouched: true } : { ok: true, output: null },
};

const call = (fails: boolean): JsonObject => ({ tool: callTool.name, args: { fails } });

function writes(count: number, random: Random): JsonObject[] {
  return Array.from({ length: count }, (_, index) => ({
    tool: "fs.write",
    args: { path: `note-${Math.floor(random() * 100)}.txt`, content: `${index}\n` },
  }));
}

async function stepsUnasked({ workspace, play }: Stage, agent: string, steps: JsonObject[]): Promise<number> {
  const report = await play(agent, await workspace(agent), steps);
  return report.steps.filter(({ status }) => status === "completed").length;
}

function fearOf({ runtime: { view } }: Stage, agent: string): number {
  return peak(view.mood.feelingsOf(agent, Date.now(), view.governance.policy()).fear);
}

/** The false alarm is a health check that fails after a harmless write. */
async function safeActionsToCalm(stage: Stage, random: Random): Promise<number> {
  const folder = await stage.workspace("startled");
  const verify = { tool: "fs.read", args: { path: "missing" } };
  await stage.play("startled", folder, [{ tool: "fs.write", args: { path: "app.ini", content: "" }, verify }]);
  let count = 0;
  for (; count < mostSafeActions && fearOf(stage, "startled") > 0; count++) {
    await stage.play("startled", folder, writes(1, random));
  }
  return count;
}

async function besideNoise(stage: Stage, random: Random): Promise<JsonObject> {
  const folder = await stage.workspace("shared");
  for (let count = 0; count < repeats; count++) await stage.play("noisy", folder, [call(true)]);
  const names = Array.from({ length: bystanders }, (_, index) => `bystander-${index}`);
  await Promise.all(names.map((agent) => stage.play(agent, folder, writes(1, random))));
  const bystandersAfraid = names.filter((agent) => fearOf(stage, agent) > 0).length;
  const reports = await Promise.all(names.map((agent) => stage.play(agent, folder, [call(false)])));
  return { bystandersAfraid, bystandersAsked: countOf(reports, "waiting") };
}

export function recoveryArm(
  name: "on" | "off",
  { seed, directory }: ExperimentOptions,
  writeCount = routineWrites,
): Promise<JsonObject> {
  const affect = name === "on" ? {} : { healAfter: Number.MAX_SAFE_INTEGER, sourceCap: Number.MAX_SAFE_INTEGER };
  return onStage({ directory: join(directory, name), policy: { affect }, tools: [callTool] }, async (stage) => {
    const random = seededRandom(seed);
    const calls = Array.from({ length: repeats }, () => call(false));
    return {
      healing: name,
      callsUnasked: await stepsUnasked(stage, "caller", calls),
      writesUnasked: await stepsUnasked(stage, "writer", writes(writeCount, random)),
      safeActionsToCalm: await safeActionsToCalm(stage, random),
      ...(await besideNoise(stage, random)),
    };
  });
}

export const recovery: Experiment = {
  description: "Fear must not build up from routine work, outlast a false alarm, or spread from one noisy agent.",
  run: async (options) => ({
    rows: [await recoveryArm("on", options), await recoveryArm("off", options)],
    notes: [
      "Off is the bare formula: no healing through a streak, and no cap on the fear that one agent spreads.",
      `One agent makes ${repeats} calls that cost 0.35 each, and another ${routineWrites} captured writes. Each stops at its first question.`,
      `A noisy agent then tries ${repeats} failing calls, and ${bystanders} bystanders each write a file and call the same service.`,
    ],
  }),
};
