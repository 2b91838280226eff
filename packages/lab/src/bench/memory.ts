import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defaultPolicy, type TimedEvent } from "@qualm/core";
import { green, recall } from "@qualm/memory";
import { gradeText } from "@qualm/memory/grader";
import { MemoryStore } from "@qualm/memory/store";
import { seededRandom } from "../experiments/random.ts";
import { type Figure, percentile, timeEach } from "./figure.ts";

const memories = 100_000;
const batch = 2000;
const vocabulary = 20_000;
const samples = 300;

/** One agent has all of the memories, and words follow Zipf's law, so that most queries hold very common ones. */
export async function measure(): Promise<Figure[]> {
  const random = seededRandom(1);
  const words = (count: number): string =>
    Array.from({ length: count }, () => `w${Math.floor(vocabulary ** random())}`).join(" ");
  const now = Date.now();
  const stored = (position: number): TimedEvent & { position: number } => {
    const lesson = { id: `run-${position}`, agent: "busy", goal: words(8), text: words(25), grading: green };
    return {
      type: "memory.stored",
      at: now,
      position,
      data: { ...lesson, sources: [`run:run-${position >> 1}`], deeds: [], trajectory: {} },
    };
  };
  const directory = await mkdtemp(join(tmpdir(), "qualm-bench-"));
  const withStore = (work: (store: MemoryStore) => unknown): void => {
    const store = new MemoryStore(join(directory, "memory.db"));
    work(store);
    store.close();
  };
  try {
    const indexing = await timeEach(memories / batch, (round) =>
      withStore((store) => store.apply(Array.from({ length: batch }, (_, index) => stored(round * batch + index + 1)))),
    );
    const viewpoint = { policy: defaultPolicy, policyVersion: 0, now };
    const retrieval = await timeEach(samples, () =>
      withStore((store) => recall(store.search({ text: words(12), agent: "busy" }), viewpoint, false)),
    );
    const grading = await timeEach(samples, () =>
      gradeText("Run the migrations first. The workers fail without them."),
    );
    const name = `memory: opening the index and retrieving from ${memories}`;
    return [
      { case: `${name}, median`, value: percentile(retrieval, 0.5), unit: "ms" },
      { case: `${name}, p95`, value: percentile(retrieval, 0.95), unit: "ms" },
      {
        case: `memory: building the index of ${memories}`,
        value: indexing.reduce((sum, each) => sum + each) / 1000,
        unit: "s",
      },
      { case: "memory: grading a reflection, median", value: percentile(grading, 0.5), unit: "ms" },
    ];
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
