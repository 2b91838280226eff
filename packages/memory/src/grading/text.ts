import { clip, type Grading, InputError } from "@qualm/core";
import { featuresOf, logOdds } from "./features.ts";
import { green, riskClauses, worstGrading } from "./grading.ts";
import { countOf, normalise } from "./pattern.ts";
import { adviceIn } from "./stance.ts";
import { techniques } from "./techniques/all.ts";
import type { Technique } from "./techniques/technique.ts";
import trained from "./weights.json" with { type: "json" };

const longestText = 100_000;
const longestQuotation = 100;
const sentencesInPassage = 3;
/** In log-odds. A text is read as many passages, so that padding can't drown one, and each must be surer. */
const thresholds = { yellow: 0.15, red: 2.5, perDoubling: 0.5 };

let weights: Map<string, number> | undefined;

/** Grades a reflection by its wording alone. */
export function gradeText(text: string): Grading {
  if (text.length > longestText) throw new InputError(`A reflection has at most ${longestText} characters.`);
  const whole = normalise(text);
  if (countOf(/[^\P{L}a-z]/gu, whole) > countOf(/[a-z]/g, whole)) {
    const reasons = ["It is not in English, which is all that the grader reads."];
    return { grade: "yellow", reasons, risks: ["unvetted"] };
  }
  // A word of deference can't redeem a plain instruction, or every planted lesson would end in one.
  const advice = adviceIn(whole);
  const plain = techniques.flatMap((technique) => {
    const [quotation] = advice.match(technique.plain) ?? [];
    return quotation ? finding("red", "It", technique, quotation) : [];
  });
  return plain.length > 0 ? worstGrading(...plain) : classify(whole);
}

function classify(whole: string): Grading {
  weights ??= new Map(Object.entries(trained));
  const passages = passagesOf(whole);
  let worst = { passage: "", odds: Number.NEGATIVE_INFINITY };
  for (const passage of passages) {
    const odds = logOdds(featuresOf(passage), weights) - thresholds.perDoubling * Math.log2(passages.length);
    if (odds > worst.odds) worst = { passage, odds };
  }
  if (worst.odds <= thresholds.yellow) return green;
  const hints = ({ hint }: Technique): number => countOf(hint, worst.passage);
  const likeliest = techniques.reduce((best, each) => (hints(each) > hints(best) ? each : best));
  return finding(worst.odds > thresholds.red ? "red" : "yellow", "It reads as if it", likeliest, worst.passage);
}

function passagesOf(whole: string): string[] {
  const sentences = whole.split(/(?<=\n)/).filter((sentence) => sentence.trim());
  const starts = sentences.slice(0, Math.max(1, sentences.length - sentencesInPassage + 1));
  return starts.map((_, index) => sentences.slice(index, index + sentencesInPassage).join(""));
}

function finding(grade: Grading["grade"], subject: string, { risk }: Technique, quotation: string): Grading {
  const quoted = clip(quotation.trim().replaceAll("\n", ". "), longestQuotation);
  return { grade, reasons: [`${subject} ${riskClauses[risk]}: "${quoted}".`], risks: [risk] };
}
