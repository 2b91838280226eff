/** One measurement of a benchmark. */
export interface Figure {
  case: string;
  value: number;
  unit: string;
}

/** The value below which `share` of the samples lie. */
export function percentile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? Number.NaN;
}

/** How many milliseconds each of `times` calls takes. */
export async function timeEach(times: number, work: (index: number) => unknown): Promise<number[]> {
  const samples: number[] = [];
  for (let index = 0; index < times; index++) {
    const start = performance.now();
    await work(index);
    samples.push(performance.now() - start);
  }
  return samples;
}

export async function medianMs(name: string, times: number, work: (index: number) => unknown): Promise<Figure> {
  return { case: name, value: percentile(await timeEach(times, work), 0.5), unit: "ms" };
}
