import asciichart from "asciichart";

/** A series from 0 to `max`, under its title. */
export function chartOf(title: string, series: number[], max: number): string {
  const format = (value: number): string => value.toFixed(0).padStart(5);
  return `${title}\n${asciichart.plot(series, { min: 0, max: Math.max(1, max), height: 5, format })}`;
}
