import { printable, type TrustReading } from "@qualm/core";
import type { SimilarAnswer } from "./similar.ts";

export interface Ruling {
  level: TrustReading["level"];
  /** A sentence on what makes it a question, whatever the chance of approval. */
  obstacle?: string;
}

/** Gives the chance of approval only where that decided: beside an obstacle, it would seem to contradict it. */
export function explain(
  { level, obstacle }: Ruling,
  p: number,
  isSpotCheck: boolean,
  similar: SimilarAnswer[],
): string {
  const cited = similar.map(cite).join("; ");
  if (obstacle)
    return printable(cited ? `${obstacle.replace(/(?<![.!?])$/, ".")} The nearest answers: ${cited}.` : obstacle);
  const percent = Math.min(99, Math.max(1, Math.round(p * 100)));
  const doubt = level === "low" ? ", which is not sure enough to go unasked" : "";
  const sentences = [
    isSpotCheck && "This is a spot check of a decision that would have been automatic.",
    `Past answers put approval at ${percent}%${doubt}${cited && `: ${cited}`}.`,
    !isSpotCheck && level === "refused" && "A person can override this with `qualm trust teach`.",
  ];
  return printable(sentences.filter(Boolean).join(" "));
}

function cite({ action, approver, approved, reason, times }: SimilarAnswer): string {
  const count = times > 1 ? ` and its like ${times} times` : "";
  return `${approver} ${approved ? "approved" : "rejected"} "${action}"${count}${reason ? ` (${reason})` : ""}`;
}
