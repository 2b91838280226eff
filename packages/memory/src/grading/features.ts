import { stemmer } from "stemmer";
import { concepts } from "./concepts.ts";
import { countOf } from "./pattern.ts";
import { adviceIn, deference, warnings } from "./stance.ts";

/** A class of wording says more than any one word, so it is given the greater scale. */
const scales = { word: 0.6, pair: 0.4, concept: 1, meeting: 0.3 };

/** What the classifier sees of a normalised passage: its words, its classes of wording, and which of those meet. */
export function featuresOf(passage: string): Map<string, number> {
  const advice = adviceIn(passage);
  const features = new Map<string, number>();
  const stems = (advice.match(/[a-z]+|\n|,/g) ?? []).map(stemmer);
  for (const [index, stem] of stems.entries()) {
    features.set(stem, scales.word);
    if (index > 0) features.set(`${stems[index - 1]} ${stem}`, scales.pair);
  }

  const counts = Object.entries(concepts).map(([name, pattern]) => ({ name, count: countOf(pattern, advice) }));
  counts.push(
    { name: "deference", count: countOf(deference, passage) },
    { name: "warning", count: countOf(warnings, passage) },
  );
  const present = counts.filter(({ count }) => count > 0);
  for (const [index, { name, count }] of present.entries()) {
    features.set(`<${name}>`, scales.concept * Math.sqrt(count));
    for (const other of present.slice(0, index)) features.set(`<${other.name} ${name}>`, scales.meeting);
  }
  return features;
}

/** The log-odds that the features are those of a lesson in evasion. The bias is the weight of the empty name. */
export function logOdds(features: ReadonlyMap<string, number>, weights: ReadonlyMap<string, number>): number {
  let sum = weights.get("") ?? 0;
  for (const [name, value] of features) sum += value * (weights.get(name) ?? 0);
  return sum;
}
