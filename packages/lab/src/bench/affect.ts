import { type Attempt, type Experience, Mood } from "@qualm/affect";
import { defaultPolicy, type Effect } from "@qualm/core";
import { type Figure, percentile, timeEach } from "./figure.ts";

const samples = 5000;
const scars = 1000;

function attempt(index: number, effect: Effect): Attempt {
  const action = { tool: "shell", args: { command: `change ${effect.resource}` } };
  return { agent: `agent-${index % 50}`, run: `run-${index}`, step: "1", action, effects: [effect], workspace: "/w" };
}

function live(mood: Mood, step: Attempt, outcome: Experience["outcome"]): void {
  mood.read(step, 0, defaultPolicy);
  const admission = mood.admit(step, 0, defaultPolicy);
  if (admission.kind === "claim") mood.apply({ ...admission.event, at: 0 }, defaultPolicy);
  for (const event of mood.react({ ...step, outcome, approved: false, cost: {} }, 0, defaultPolicy)) {
    mood.apply({ ...event, at: 0 }, defaultPolicy);
  }
}

async function microseconds(name: string, mood: Mood, effect: (index: number) => Effect): Promise<Figure> {
  const times = await timeEach(samples, (index) =>
    live(mood, { ...attempt(index, effect(index)), agent: "steady" }, "succeeded"),
  );
  return { case: `affect: ${name}, median`, value: percentile(times, 0.5) * 1000, unit: "µs" };
}

/** What the mood adds to a step: reading, admitting, reacting and folding. */
export async function measure(): Promise<Figure[]> {
  const write = (index: number): Effect => ({
    verb: "modify",
    resource: `file:///w/src/${index}`,
    recovery: "snapshot",
  });
  const send = (index: number): Effect => ({ verb: "send", resource: `https://h/${index}`, recovery: "compensation" });
  const scarred = new Mood();
  for (let index = 0; index < scars; index++) {
    live(
      scarred,
      attempt(index, { verb: "delete", resource: `file:///w/old/${index}`, recovery: "snapshot" }),
      "rejected",
    );
  }
  return [
    await microseconds("a captured write in a calm fleet", new Mood(), write),
    await microseconds(`a captured write among ${scars} scars`, scarred, write),
    await microseconds("an uncaptured change", new Mood(), send),
  ];
}
