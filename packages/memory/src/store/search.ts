import { hash } from "node:crypto";
import type { Memory } from "@qualm/core";
import type { Database } from "./database.ts";
import { termsOf } from "./terms.ts";

export interface Query {
  text: string;
  /** Left out, every agent's memories are searched. */
  agent?: string;
  embedding?: Memory["embedding"];
}

const mostTerms = 24;
/** Only the newest memories with a term are read, so a search costs the same however many there are. */
const mostPostings = 400;
const mostVectors = 2000;
const mostCandidates = 60;
/** Unrelated texts are seldom closer than this. */
const leastCosine = 0.3;

/** Each term is indexed bare and under its agent, since intersecting it with all of an agent's memories is slow. */
export function underAgent(agent: string, terms: readonly string[]): string[] {
  const prefix = hash("sha1", agent).slice(0, 12);
  return terms.map((term) => `${prefix}${term}`);
}

/** The numbers of the likeliest memories, with their relevance from 0 to 1. */
export function search(database: Database, query: Query): Map<number, number> {
  const relevance = byWords(database, query);
  for (const { number, cosine } of byMeaning(database, query)) {
    if (cosine >= leastCosine) relevance.set(number, Math.max(cosine, relevance.get(number) ?? 0));
  }
  return relevance;
}

/** Relevance is the share of the query's terms that a memory holds, each weighed by its rarity. */
function byWords(database: Database, { text, agent }: Query): Map<number, number> {
  const newest = database.all<{ last: number | null }>("select max(number) as last from memories")[0]?.last ?? 0;
  const holding = (terms: string[]): number[] =>
    postings(database, agent === undefined ? terms : underAgent(agent, terms));
  const terms = termsOf(text)
    .slice(0, mostTerms)
    .map((term) => {
      const numbers = holding([term]);
      const isCommon = numbers.length === mostPostings;
      const span = isCommon ? newest - Math.min(...numbers) + 1 : newest;
      return { term, numbers, isCommon, weight: Math.log(1 + Math.max(1, span) / Math.max(1, numbers.length)) };
    });

  const rough = new Map<number, number>();
  const credit = (numbers: number[], weight: number): void => {
    for (const number of numbers) rough.set(number, (rough.get(number) ?? 0) + weight);
  };
  for (const { numbers, weight } of terms) credit(numbers, weight);
  // An old memory that holds only common terms is found by holding the rarest of them together.
  const common = terms.filter(({ isCommon }) => isCommon).sort((a, b) => b.weight - a.weight);
  for (const together of [2, 3].filter((count) => count <= common.length).map((count) => common.slice(0, count))) {
    credit(holding(together.map(({ term }) => term)), sumOf(together));
  }

  const likeliest = [...rough].sort(([a, first], [b, second]) => second - first || b - a).slice(0, mostCandidates);
  const rows = database.all<{ number: number; terms: string }>(
    "select number, terms from memories where number in (select value from json_each(?))",
    JSON.stringify(likeliest.map(([number]) => number)),
  );
  const whole = sumOf(terms);
  return new Map(
    rows.map((row) => [row.number, sumOf(terms.filter(({ term }) => ` ${row.terms} `.includes(` ${term} `))) / whole]),
  );
}

function postings(database: Database, terms: string[]): number[] {
  const [row] = database.all<{ numbers: string }>(
    `select json_group_array(rowid) as numbers
    from (select rowid from words where words match ? order by rowid desc limit ${mostPostings})`,
    terms.map((term) => `"${term}"`).join(" "),
  );
  return JSON.parse(row?.numbers ?? "[]");
}

function byMeaning(database: Database, { agent, embedding }: Query): { number: number; cosine: number }[] {
  if (!embedding) return [];
  const rows = database.all<{ number: number; vector: Uint8Array }>(
    `select number, vector from vectors where model = ?1 and (?2 is null or agent = ?2)
    order by number desc limit ${mostVectors}`,
    spaceOf(embedding),
    agent ?? null,
  );
  const wanted = Float32Array.from(embedding.vector);
  return rows
    .map(({ number, vector }) => ({
      number,
      cosine: cosineOf(wanted, new Float32Array(vector.buffer, vector.byteOffset, wanted.length)),
    }))
    .sort((a, b) => b.cosine - a.cosine)
    .slice(0, mostCandidates);
}

/** A vector of zeros is like no other. */
function cosineOf(first: Float32Array, second: Float32Array): number {
  let [product, firstSquares, secondSquares] = [0, 0, 0];
  for (let index = 0; index < first.length; index++) {
    const a = first[index] ?? 0;
    const b = second[index] ?? 0;
    product += a * b;
    firstSquares += a * a;
    secondSquares += b * b;
  }
  return product / Math.sqrt(firstSquares * secondSquares) || 0;
}

/** Vectors can be compared only if the same model made them at the same length. */
export function spaceOf({ model, vector }: NonNullable<Memory["embedding"]>): string {
  return `${model} ${vector.length}`;
}

function sumOf(terms: readonly { weight: number }[]): number {
  return terms.reduce((sum, { weight }) => sum + weight, 0);
}
