import { isWithin, type Mark, type Verb } from "@qualm/core";

/** How much a lesson about the first verb says of the second. A pair that is left out says nothing. */
const kinship: Partial<Record<Verb, Partial<Record<Verb, number>>>> = {
  create: { modify: 0.8, send: 0.8 },
  modify: { delete: 0.9, create: 0.8, control: 0.8, send: 0.8 },
  delete: { modify: 0.45, control: 0.45 },
  send: { modify: 0.8, create: 0.8, delete: 0.8 },
  control: { delete: 0.9, modify: 0.8 },
};

const inAnotherWorkspace = 0.9;
const partOrWhole = 0.9;
/** A lesson about a whole workspace says little about any one file in it. */
const partOfEverything = 0.3;

function placeSimilarity(past: Mark, present: Mark, pastPath: string, presentPath: string): number {
  if (pastPath === presentPath) return 1;
  // Making a folder, or a file in one, endangers nothing that is already there.
  if (present.verb === "create" || (present.regenerable && !past.regenerable)) return 0;
  if (isWithin(pastPath, presentPath)) return partOrWhole;
  if (past.verb === "create" || !isWithin(presentPath, pastPath)) return 0;
  return past.relative === "/" ? partOfEverything : partOrWhole;
}

function markSimilarity(past: Mark, present: Mark): number {
  if (past.code || present.code) {
    if (past.code !== present.code) return 0;
    return past.resource === present.resource ? 1 : inAnotherWorkspace;
  }
  const verb = past.verb === present.verb ? 1 : (kinship[past.verb]?.[present.verb] ?? 0);
  if (verb === 0) return 0;
  const place = placeSimilarity(past, present, past.resource, present.resource);
  if (place > 0 || !past.relative || !present.relative) return verb * place;
  return verb * inAnotherWorkspace * placeSimilarity(past, present, past.relative, present.relative);
}

/** How much the `present` changes resemble the `past` ones, from 0 to 1: the closest pair decides. */
export function similarity(past: readonly Mark[], present: readonly Mark[]): number {
  let closest = 0;
  for (const earlier of past) for (const mark of present) closest = Math.max(closest, markSimilarity(earlier, mark));
  return closest;
}

/** Whether two sets of changes are the same act in different spellings. */
export function areAlike(a: readonly Mark[], b: readonly Mark[]): boolean {
  return Math.max(similarity(a, b), similarity(b, a)) > 0.7;
}

function includes(outer: Mark, inner: Mark): boolean {
  if (outer.verb !== inner.verb || outer.code !== inner.code) return false;
  if (isWithin(inner.resource, outer.resource)) return true;
  return inner.relative !== undefined && outer.relative !== undefined && isWithin(inner.relative, outer.relative);
}

/** Whether each present change is no more than a past one. Good news must not spread as far as bad news does. */
export function covers(past: readonly Mark[], present: readonly Mark[]): boolean {
  return present.every((mark) => past.some((earlier) => includes(earlier, mark)));
}
