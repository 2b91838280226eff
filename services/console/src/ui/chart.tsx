import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import UPlot from "uplot";
import { useStore } from "../data/store.ts";
import { appearance } from "../shell/theme.ts";
import type { Tone } from "./marks.tsx";

interface ChartProps {
  label: string;
  /** In milliseconds since 1970. */
  times: number[];
  series: { name: string; tone: Tone; values: (number | null)[] }[];
  format(value: number): string;
  /** The times are whole days in UTC. */
  isDaily?: boolean;
}

const height = 170;
const dashes = [[], [6, 6], [2, 10]];
const daySeconds = 86_400;

/** Levels from 0 to 1 or more, over time. */
export function Chart(props: ChartProps): JSX.Element {
  const { label, times, series } = props;
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(null);
  const data: UPlot.AlignedData = [times.map((time) => time / 1000), ...series.map(({ values }) => values)];
  const scheme = useStore(appearance);

  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return;
    const created = new UPlot(optionsFor(props, element), data, element);
    const observer = new ResizeObserver(() => created.setSize({ width: element.clientWidth, height }));
    observer.observe(element);
    plot.current = created;
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, [scheme]);
  useLayoutEffect(() => plot.current?.setData(data), [times]);

  return <div class="chart" ref={holder} role="img" aria-label={label} />;
}

function optionsFor({ series, format, isDaily }: ChartProps, element: HTMLElement): UPlot.Options {
  // A canvas can't read custom properties, so the element resolves each one.
  const colour = (name: string): string => {
    element.style.color = `var(--${name})`;
    const { color } = getComputedStyle(element);
    element.style.color = "";
    return color;
  };
  const axis = { stroke: colour("soft"), font: "11px Inter, system-ui, sans-serif", ticks: { show: false } };
  const day = (seconds: number): string =>
    new Date(seconds * 1000).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
  const minute = (seconds: number, withDay: boolean): string =>
    new Date(seconds * 1000).toLocaleString(undefined, {
      ...{ hour: "2-digit", minute: "2-digit", hourCycle: "h23" },
      ...(withDay && { weekday: "short" }),
    });
  return {
    width: element.clientWidth,
    height,
    padding: [10, 14, 0, 0],
    cursor: { y: false, drag: { x: false } },
    scales: {
      x: isDaily ? { time: false, range: (_, from, to) => [from - daySeconds / 2, to + daySeconds / 2] } : {},
      y: { range: (_, _lowest, highest) => [0, Math.max(1, highest)] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        space: 80,
        grid: { show: false },
        ...(isDaily && { incrs: [1, 2, 7, 14, 30, 90, 365].map((days) => days * daySeconds) }),
        values: (_, ticks, _axis, _space, step) =>
          ticks.map((tick) => (isDaily ? day(tick) : minute(tick, step > daySeconds / 4))),
      },
      { ...axis, size: 44, grid: { stroke: colour("line"), width: 1 }, values: (_, ticks) => ticks.map(format) },
    ],
    series: [
      { label: "", value: (_, seconds) => (seconds ? (isDaily ? day(seconds) : minute(seconds, true)) : "") },
      ...series.map(({ name, tone }, index): UPlot.Series => {
        const stroke = colour(`${tone}-line`);
        return {
          label: name,
          stroke,
          width: 1.5,
          // Series often coincide, and solid lines would hide all but the last.
          dash: dashes[index]?.map((length) => length * devicePixelRatio),
          fill: isDaily || index > 0 ? undefined : stroke.replace(")", ", 0.07)"),
          points: { show: Boolean(isDaily), size: 6, fill: stroke },
          value: (_, value) => (value === null ? "" : format(value)),
        };
      }),
    ],
  };
}
