import type { Features, Point } from "./gp/point.ts";
import { hash, mix } from "./hash.ts";

/** A word, how much it counts, and how many different words have been approved in its place. */
export type Term = [text: string, weight: number, variety: number];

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
const scales = {
  bias: 1,
  program: 1,
  kind: 4.2,
  mark: 1,
  word: 2.8,
  kindWord: 1.4,
  pair: 0.8,
  exact: 0.3,
  goal: 1,
  embedding: 2,
  approver: 0.65,
  approverKind: 0.2,
  approverWord: 0.4,
  approverExact: 0.3,
  passing: 0.3,
  passingKind: 0.15,
  passingWord: 1.7,
  passingExact: 0.3,
};
/** Where approvers go their own ways, who is asked, and for what goal, counts this many times more. */
const dissentGain = { approver: 24, goal: 17 };
type TermName = keyof typeof scales;
const salts = new Map(Object.keys(scales).map((name) => [name, hash(name)]));
const mostPairedWords = 12;
/** A word with this few alternatives is taken for a place, and one with many for a name. */
export const fewPlaces = 3;

function add(features: Features, name: TermName, id: number, weight = 1): void {
  // 31 bits, which V8 keeps unboxed.
  features.set(mix(salts.get(name) ?? 0, id) >> 1, scales[name] * weight);
}

/** A freeze or an incident singles out one of a few places. A word that is always there only repeats the kind. */
function driftOf(variety: number): number {
  return variety < 2 ? 0.2 : Math.min(1, (fewPlaces / variety) ** 2);
}

export function pointOf(situation: Situation): Point {
  const { terms, marks, goal, dissent } = situation;
  const kind = hash(situation.kind);
  const words = terms.map(([text, weight, variety]) => ({ id: hash(text), weight, drift: driftOf(variety) }));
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
  if (goal !== undefined) add(lasting, "goal", mix(goal, exact), 1 + dissentGain.goal * dissent);
  for (const [index, value] of situation.embedding?.entries() ?? []) add(lasting, "embedding", index, value);

  for (const [name, share] of situation.approvers) {
    const approver = hash(name);
    const personal = share * (1 + dissentGain.approver * dissent);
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
