import { mix } from "./hash.ts";

const dimensions = 48;

/** A random projection to a short unit vector, which roughly keeps angles and bounds what each answer stores. */
export function shorten(embedding: readonly number[]): number[] {
  const sums = new Array<number>(dimensions).fill(0);
  for (const [index, value] of embedding.entries()) {
    sums[index % dimensions] = (sums[index % dimensions] ?? 0) + (mix(index, 1) < 0 ? -value : value);
  }
  const length = Math.hypot(...sums);
  return sums.map((sum) => (length > 0 && Number.isFinite(length) ? Math.round((sum / length) * 1000) / 1000 + 0 : 0));
}
