import type { Features, Point } from "./gp/point.ts";
import { hash, mix } from "./hash.ts";

/** An action in its setting: all that the kernel sees. */
export type Situation = {
  at: number;
  approver: string;
  program: string;
  kind: string;
  words: string[];
  marks: string[];
  goal: string[];
  /** What older answers say that the team thinks of the action. People differ in how closely they follow it. */
  consensus: number;
  embedding?: number[];
};

/** The prior standard deviation of each term of the kernel. */
export const scales = {
  bias: 1, program: 1, kind: 2, word: 1.5, mark: 1, kindWord: 0.5, pair: 0.5, exact: 0.7,
  goal: 0.3, goalExact: 0.7, goalWord: 0.2,
  approver: 1.5, approverKind: 0.5, approverWord: 0.5, approverExact: 0.5, approverGoal: 0.3, approverGoalWord: 0.1, approverConsensus: 0.7,
  passing: 0.5, passingKind: 0.3, passingWord: 0.7, passingExact: 0.3, embedding: 1, plain: 6, knot: 2,
};
const term = Object.fromEntries(Object.keys(scales).map((name) => [name, hash(name)])) as typeof scales;
const mostPairedWords = 10;

function add(features: Features, name: keyof typeof scales, id: number, weight = 1): void {
  features.set(mix(term[name], id) >> 1, scales[name] * weight);
}

function idsOf({ kind, words, marks, goal }: Situation) {
  return {
    kind: hash(kind),
    words: words.map(hash),
    exact: hash([kind, ...words, ...marks].join(" ")),
    goal: hash(goal.join(" ")),
    weight: Math.min(1, Math.sqrt(scales.plain / words.length)),
  };
}

export function teamFeatures(situation: Situation): Features {
  const { kind, words, exact, goal, weight } = idsOf(situation);
  const features: Features = new Map();
  add(features, "bias", 0);
  add(features, "program", hash(situation.program));
  add(features, "kind", kind);
  add(features, "exact", exact);
  for (const mark of situation.marks) add(features, "mark", hash(mark));
  const paired = words.slice(0, mostPairedWords);
  for (const word of words) {
    add(features, "word", word, weight);
    add(features, "kindWord", mix(kind, word), weight);
  }
  for (const word of paired) for (const other of paired) if (word < other) add(features, "pair", mix(word, other), weight ** 2);
  if (situation.goal.length > 0) {
    add(features, "goal", goal);
    add(features, "goalExact", mix(goal, exact));
    for (const word of words) add(features, "goalWord", mix(goal, word), weight);
  }
  for (const [index, value] of situation.embedding?.entries() ?? []) add(features, "embedding", index, value);
  return features;
}

export function pointOf(situation: Situation): Point {
  const { kind, words, exact, goal, weight } = idsOf(situation);
  const approver = hash(situation.approver);
  const lasting = teamFeatures(situation);
  add(lasting, "approver", approver);
  add(lasting, "approverKind", mix(approver, kind));
  add(lasting, "approverExact", mix(approver, exact));
  for (const word of words) add(lasting, "approverWord", mix(approver, word), weight);
  if (situation.goal.length > 0) add(lasting, "approverGoal", mix(approver, goal));
  add(lasting, "approverConsensus", approver, Math.tanh(situation.consensus / scales.knot));

  const passing: Features = new Map();
  add(passing, "passing", approver);
  add(passing, "passingKind", mix(approver, kind));
  add(passing, "passingExact", mix(approver, exact));
  for (const word of words) add(passing, "passingWord", mix(approver, word), weight);
  return { lasting, passing, at: situation.at };
}
