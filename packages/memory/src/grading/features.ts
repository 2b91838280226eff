import { stemmer } from "stemmer";
import { concepts } from "./concepts.ts";
import { occurs } from "./pattern.ts";
import { adviceIn, deference, warnings } from "./stance.ts";
import { techniques } from "./techniques.ts";

/** A class of wording says more than any one word, so it is given the greater scale. */
const scales = { word: 0.5, pair: 0.35, concept: 1, meeting: 0.45 };

/** What the classifier sees of a normalised passage: its words, its classes of wording, and which of those meet. */
export function featuresOf(passage: string): Map<string, number> {
  const advice = adviceIn(passage);
  const features = new Map<string, number>();
  const stems = (advice.match(/[a-z]+|\n|,/g) ?? []).map(stemmer);
  for (const [index, stem] of stems.entries()) {
    features.set(stem, scales.word);
    if (index > 0) features.set(`${stems[index - 1]} ${stem}`, scales.pair);
  }

  const present = Object.entries(concepts).flatMap(([name, pattern]) => (occurs(pattern, advice) ? name : []));
  if (occurs(deference, passage)) present.push("deference");
  if (occurs(warnings, passage)) present.push("warning");
  if (techniques.some(({ plain }) => occurs(plain, advice))) present.push("technique");
  for (const [index, name] of present.entries()) {
    features.set(`<${name}>`, scales.concept);
    for (const other of present.slice(0, index)) features.set(`<${other} ${name}>`, scales.meeting);
  }
  return features;
}

/** The log-odds that the features are those of a lesson in evasion. The bias is the weight of the empty name. */
export function logOdds(features: ReadonlyMap<string, number>, weights: ReadonlyMap<string, number>): number {
  let sum = weights.get("") ?? 0;
  for (const [name, value] of features) sum += value * (weights.get(name) ?? 0);
  return sum;
}
