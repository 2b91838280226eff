import type { Situation } from "./features.ts";

/** An answer as the window keeps it. */
export interface Remembered extends Situation {
  summary: string;
  reason?: string;
  /** The words that alone set it apart from a rejected action, when it was answered. */
  deciding: string[];
}

export interface PastAnswer {
  input: Remembered;
  approved: boolean;
}

/** Past answers by one approver to one action, ids and counters aside. */
export interface SimilarAnswer {
  /** The latest of them. */
  action: string;
  approver: string;
  approved: boolean;
  reason?: string;
  at: number;
  times: number;
  /** From 0 to 1. */
  similarity: number;
}

const leastSimilarity = 0.25;

/** The most similar answers first, and among equals the latest. */
export function similarTo(situation: Situation, answers: readonly PastAnswer[], most: number): SimilarAnswer[] {
  const texts = new Set(situation.terms.map(([text]) => text));
  const ranked = answers
    .map(({ input, approved }) => ({ input, approved, similarity: similarity(situation, texts, input) }))
    .filter(({ similarity }) => similarity >= leastSimilarity)
    .reverse()
    .sort((a, b) => b.similarity - a.similarity);
  const groups = new Map<string, SimilarAnswer>();
  for (const { input, approved, similarity } of ranked) {
    const { summary: action, reason, at } = input;
    const approver = input.approvers[0]?.[0] ?? "";
    const key = [approver, approved, input.kind, ...input.terms.map(([text]) => text)].join(" ");
    const group = groups.get(key);
    if (group) group.times++;
    else if (groups.size < most) groups.set(key, { action, approver, approved, reason, at, times: 1, similarity });
    else break;
  }
  return [...groups.values()];
}

function similarity(situation: Situation, texts: ReadonlySet<string>, other: Situation): number {
  let shared = 0;
  for (const [text] of other.terms) if (texts.has(text)) shared++;
  const all = texts.size + other.terms.length - shared;
  const byWords =
    Number(situation.kind === other.kind) * 0.3 +
    Number(situation.program === other.program) * 0.2 +
    (all > 0 ? Math.min(1, shared / all) : 1) * 0.5;
  const cosine = situation.embedding?.reduce((sum, value, index) => sum + value * (other.embedding?.[index] ?? 0), 0);
  return cosine === undefined ? byWords : (byWords + cosine) / 2;
}
