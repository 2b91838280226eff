import { mix } from "./hash.ts";

const dimensions = 48;

/** A random projection to a short unit vector, which roughly keeps angles. Doing it twice changes nothing more. */
export function shortenEmbedding(embedding: readonly number[]): number[] {
  const sums = new Array<number>(dimensions).fill(0);
  for (const [index, value] of embedding.entries()) {
    const sign = index >= dimensions && mix(index, 1) < 0 ? -1 : 1;
    sums[index % dimensions] = (sums[index % dimensions] ?? 0) + sign * value;
  }
  const length = Math.hypot(...sums);
  return sums.map((sum) => Math.round((sum / length) * 1000) / 1000 || 0);
}
