import type { Features, Point } from "./gp/point.ts";
import { hash, mix } from "./hash.ts";

/** A word, how much it counts, and how much of that may change with the times. */
export type Term = [text: string, weight: number, drift: number];

/** An action in its setting: all that the kernel sees. */
export interface Situation {
  at: number;
  /** The approvers whose view is wanted, each with a share. For an answer, that is one. */
  approvers: [name: string, share: number][];
  program: string;
  kind: string;
  terms: Term[];
  marks: string[];
  /** A hash of the goal, if someone has answered this action for this goal before. A goal that never recurs teaches nothing. */
  goal?: number;
  /** From 0, where the approvers have always agreed, to 1, where each goes their own way. */
  dissent: number;
  embedding?: number[];
}

/** The prior standard deviation of each term of the kernel, which is their sum. */
export const scales = {
  bias: 1,
  program: 1,
  kind: 2,
  word: 1.3,
  mark: 1,
  kindWord: 0.45,
  pair: 0.7,
  exact: 0.45,
  embedding: 1.5,
  goal: 1,
  approver: 0.7,
  approverKind: 0.3,
  approverWord: 0.4,
  approverExact: 0.2,
  passing: 0.3,
  passingKind: 0.15,
  passingWord: 2.1,
  passingExact: 0.6,
  prose: 0.4,
  constant: 0.1,
  various: 0.7,
  dissent: 9,
  dissentGoal: 6,
};
type TermName = keyof typeof scales;
const salts = new Map(Object.keys(scales).map((name) => [name, hash(name)]));
const mostPairedWords = 12;

function add(features: Features, name: TermName, id: number, weight = 1): void {
  // 31 bits, which V8 keeps unboxed.
  features.set(mix(salts.get(name) ?? 0, id) >> 1, scales[name] * weight);
}

export function pointOf(situation: Situation): Point {
  const { terms, marks, goal, dissent } = situation;
  const kind = hash(situation.kind);
  const words = terms.map(([text, weight, drift]) => ({ id: hash(text), weight, drift }));
  const exact = [...words.map(({ id }) => id), ...marks.map(hash)].reduce(mix, kind);

  const lasting: Features = new Map();
  add(lasting, "bias", 0);
  add(lasting, "program", hash(situation.program));
  add(lasting, "kind", kind);
  add(lasting, "exact", exact);
  for (const mark of marks) add(lasting, "mark", hash(mark));
  for (const { id, weight } of words) {
    add(lasting, "word", id, weight);
    add(lasting, "kindWord", mix(kind, id), weight);
  }
  const paired = words.toSorted((a, b) => b.weight - a.weight).slice(0, mostPairedWords);
  for (const a of paired) {
    for (const b of paired) if (a.id < b.id) add(lasting, "pair", mix(a.id, b.id), a.weight * b.weight);
  }
  if (goal !== undefined) add(lasting, "goal", mix(goal, exact), 1 + scales.dissentGoal * dissent);
  for (const [index, value] of situation.embedding?.entries() ?? []) add(lasting, "embedding", index, value);

  for (const [name, share] of situation.approvers) {
    const approver = hash(name);
    const personal = share * (1 + scales.dissent * dissent);
    add(lasting, "approver", approver, personal);
    add(lasting, "approverKind", mix(approver, kind), personal);
    add(lasting, "approverExact", mix(approver, exact), share);
    for (const { id, weight } of words) add(lasting, "approverWord", mix(approver, id), personal * weight);
  }

  const passing: Features = new Map();
  add(passing, "passing", 0);
  add(passing, "passingKind", kind);
  add(passing, "passingExact", exact);
  for (const { id, weight, drift } of words) add(passing, "passingWord", id, weight * drift);
  return { lasting, passing, at: situation.at };
}
