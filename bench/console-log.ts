import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type JsonObject, memoryStream, runStream, type TimedEvent } from "@qualm/core";
import { emptyHead } from "@qualm/log";
import { checkPlan } from "@qualm/planner";
import { answerApproval, applyFleet, applyPolicy, openRuntime, type Runtime, startRun } from "@qualm/runtime";
import { openHost } from "@qualm/worker";

export const size = { agents: 500, events: 1_000_000, waiting: 200, memories: 5000, policies: 20 };

const spanMs = 7 * 86_400_000;
const runsAtOnce = 200;
const sampleAgent = "sample-agent";

type Sample = { run: string; events: string };

const write = (name: string): JsonObject => ({ tool: "fs.write", args: { path: name, content: `${name}\n` } });
const read = (name: string): JsonObject => ({ tool: "fs.read", args: { path: name } });
const routine = ["a", "b", "c", "d"].flatMap((name) => [write(name), read(name)]);
const reviewed = { rules: [{ id: "reviewed", when: 'tool == "fs.write" && args.path == "reviewed"', verdict: "ask" }] };

/** Runs one plan of each kind for real, in a log of its own. */
async function recordSamples(): Promise<Record<"routine" | "failed" | "approved" | "waiting" | "harmed", Sample>> {
  const root = await realpath(await mkdtemp(join(tmpdir(), "qualm-bench-")));
  const folder = join(root, "app");
  await mkdir(folder);
  const runtime = await openRuntime({ env: { PATH: process.env.PATH, QUALM_HOME: join(root, "state") } });
  const host = await openHost(runtime);
  await applyPolicy(runtime, reviewed, "operator");
  const record = async (name: string, steps: JsonObject[], approves = false): Promise<Sample> => {
    const plan = checkPlan({ name, agent: sampleAgent, steps }, [...runtime.tools.values()]);
    const run = await startRun(runtime, { ...plan, folder });
    await host.settle(run);
    if (approves) await host.settle(await answerApproval(runtime, run, { approved: true, by: "operator" }));
    const events: object[] = [];
    for await (const { type, data } of runtime.log.read(runStream(run))) events.push({ type, data });
    return { run, events: JSON.stringify(events) };
  };
  const samples = {
    routine: await record("routine", routine),
    approved: await record("approved", [write("reviewed"), ...routine], true),
    waiting: await record("waiting", [...routine, write("reviewed")]),
    failed: await record("failed", [write("e"), read("missing")]),
    harmed: await record("harmed", [{ ...write("f"), verify: read("missing") }]),
  };
  await host.close();
  await runtime.close();
  await rm(root, { recursive: true });
  return samples;
}

/** A week of a fleet's work, as copies of real runs: of each 100, one does harm, five fail and two are approved. */
export async function writeBusyLog(runtime: Runtime): Promise<void> {
  const samples = await recordSamples();
  const { log } = runtime;
  const agentOf = (index: number): string => `agent-${(index * 7 + Math.floor(index / 500)) % size.agents}`;
  const agents = Array.from({ length: size.agents }, (_, index) => ({ name: `agent-${index}` }));
  await applyFleet(runtime, { agents }, tmpdir(), "operator");
  for (let version = 1; version <= size.policies; version++)
    await applyPolicy(runtime, { rules: [{ ...reviewed.rules[0], reason: `Edition ${version}.` }] }, "operator");

  const began = Date.now() - spanMs;
  let [runs, written] = [0, 0];
  const copy = (sample: Sample): Promise<unknown> => {
    const run = `b${(runs++).toString(36).padStart(8, "0")}`;
    const text = sample.events.replaceAll(sample.run, run).replaceAll(sampleAgent, agentOf(runs));
    const at = Math.round(began + spanMs * Math.min(1, written / size.events));
    const events: TimedEvent[] = JSON.parse(text.replaceAll('"scar-', `"scar-${run}`));
    written += events.length;
    const timed = events.map((event) => ({ ...event, at }));
    return log.append(runStream(run), emptyHead, timed);
  };
  const next = (place: number): Sample =>
    place === 0 ? samples.harmed : place < 6 ? samples.failed : place < 8 ? samples.approved : samples.routine;
  while (written < size.events) await Promise.all(Array.from({ length: runsAtOnce }, () => copy(next(runs % 100))));
  await Promise.all(Array.from({ length: size.waiting }, () => copy(samples.waiting)));

  const memories = Array.from({ length: size.memories }, (_, index): TimedEvent => {
    const agent = agentOf(index);
    const lesson = { goal: `Tidy volume ${index}`, text: `The logs on volume ${index} rotate at night.` };
    const origin = { sources: [`agent:${agent}`], deeds: [], trajectory: {} };
    const data = {
      id: `m${index}`,
      agent,
      ...lesson,
      ...origin,
      grading: { grade: "green" as const, reasons: [], risks: [] },
    };
    return { type: "memory.stored", at: Date.now(), data };
  });
  while (memories.length > 0) await log.append(memoryStream, await log.head(memoryStream), memories.splice(0, 500));
}
