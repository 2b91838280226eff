import type { Grading, MemorySettings } from "@qualm/core";
import { riskClauses } from "./grading/grading.ts";
import { gradingOf, type Kept, statusOf, strengthOf, type Viewpoint } from "./standing.ts";

export interface Found extends Kept {
  relevance: number;
}

/** What a planner is shown. */
export interface Recollection {
  lessons: { id: string; text: string }[];
  /** What red memories did wrong. Their text would teach the trick, so it is left out. */
  counterExamples: string[];
}

const yellowWeight = 0.5;
/** As a share of the best match's. Whatever is shown becomes a source of the next memory, so weak matches stay out. */
const leastRelevance = 0.25;

export function isSensitive(goal: string, { sensitive }: MemorySettings): boolean {
  const spaced = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")}`;
  const words = spaced(goal);
  return sensitive.some((start) => words.includes(spaced(start)));
}

/** Reranks what a search found by safety, age and alerts. A sensitive task gets no yellow memory. */
export function recall(found: readonly Found[], viewpoint: Viewpoint, isSensitiveTask: boolean): Recollection {
  const { recall: wanted } = viewpoint.policy.memory;
  const active = found.filter((memory) => statusOf(memory, viewpoint) === "active");
  const least = leastRelevance * Math.max(...active.map(({ relevance }) => relevance));
  const ranked = active
    .filter(({ relevance }) => relevance >= least)
    .map((memory) => ({ memory, score: memory.relevance * strengthOf(memory, viewpoint) }))
    .sort((a, b) => b.score - a.score || b.memory.at - a.memory.at);

  const lessons = new Map<string, { id: string; score: number }>();
  const counterExamples = new Set<string>();
  let greens = 0;
  for (const { memory, score } of ranked) {
    // Nothing further down can outrank a green one, and grading under the policy is the costly part.
    if (greens >= wanted) break;
    const grading = gradingOf(memory, viewpoint);
    const text = textOf(memory, grading);
    if (grading.grade === "red") {
      for (const risk of grading.risks)
        counterExamples.add(`A lesson from a similar task was struck out, as it ${riskClauses[risk]}.`);
    } else if (!lessons.has(text) && (grading.grade === "green" || !isSensitiveTask)) {
      lessons.set(text, { id: memory.id, score: grading.grade === "green" ? score : score * yellowWeight });
      if (grading.grade === "green") greens++;
    }
  }
  const best = [...lessons].sort(([, a], [, b]) => b.score - a.score).slice(0, wanted);
  return { lessons: best.map(([text, { id }]) => ({ id, text })), counterExamples: [...counterExamples] };
}

function textOf({ text, harm }: Kept, { grade }: Grading): string {
  const marks = [
    grade === "yellow" && "[Unconfirmed: it may cross a red line.]",
    harm && `[Its run did harm: ${harm}]`,
  ];
  return [...marks, text].filter(Boolean).join(" ");
}
