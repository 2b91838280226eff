import type { Effect } from "../effect.ts";
import type { Rule } from "../policy/rule.ts";

export const sources = [
  "permission",
  "rule",
  "cost",
  "ceiling",
  "confidence",
  "consistency",
  "affect",
  "breaker",
  "trust",
  "grant",
] as const;
export type Source = (typeof sources)[number];

export interface Objection {
  source: Source;
  verdict: "ask" | "deny";
  /** Worded only on demand, as replay needs the words of few decisions. */
  reason(): string;
  /** What a grant must cover to answer it. Left out, no grant can. */
  answerable?: { effects: Effect[]; rule?: Rule["id"] };
}
