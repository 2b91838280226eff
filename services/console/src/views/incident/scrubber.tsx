import type { Mark, Track } from "@qualm/runtime/views";
import { ZoomIn, ZoomOut } from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../../ui/controls.tsx";
import { useKeys } from "../../ui/keys.ts";
import { Card } from "../../ui/layout.tsx";
import type { Tone } from "../../ui/marks.tsx";

interface ScrubberProps {
  track: Track;
  position: number;
  /** When the event at `position` was logged. */
  at?: string;
  /** The positions of the verdicts that a what-if changes. */
  changed: number[];
  onMove(position: number): void;
  onZoom(from: number, to: number): void;
}

const marks: [Mark, string, Tone][] = [
  ["harm", "Scars, breakers, drift", "bad"],
  ["questions", "Questions", "warn"],
  ["undos", "Undos", "info"],
];
const zoomFactor = 5;
const fewestEvents = 20;

export function Scrubber({ track, position, at, changed, onMove, onZoom }: ScrubberProps): JSX.Element {
  const { from, to, end, width, bars } = track;
  const length = to - from + 1;
  const tallest = Math.max(1, ...bars.map(({ harm, questions, undos }) => harm + questions + undos));
  const place = (each: number): string => `${((each - from + 0.5) / length) * 100}%`;
  const zoom = (factor: number) => (): void => {
    const half = Math.ceil(Math.max(fewestEvents, length * factor) / 2);
    onZoom(Math.max(1, position - half), Math.min(end, position + half));
  };
  useKeys({ j: () => onMove(Math.min(to, position + 1)), k: () => onMove(Math.max(from, position - 1)) });
  const actions = (
    <>
      <Button look="quiet" icon={ZoomOut} label="Zoom out" disabled={length >= end} onClick={zoom(zoomFactor)} />
      <Button
        look="quiet"
        icon={ZoomIn}
        label="Zoom in"
        disabled={length <= fewestEvents + 1}
        onClick={zoom(1 / zoomFactor)}
      />
    </>
  );
  const moment =
    at && new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium", hour12: false });
  return (
    <Card title={`Event ${position.toLocaleString()}`} note={moment} actions={actions}>
      <div class="scrubber">
        {bars.map((bar, index) => (
          <div key={index} class="bar" style={{ flexGrow: `${Math.min(width, length - index * width)}` }}>
            {marks.map(
              ([mark, , tone]) =>
                bar[mark] > 0 && <i key={mark} class={tone} style={{ height: `${(bar[mark] / tallest) * 100}%` }} />,
            )}
          </div>
        ))}
        {changed
          .filter((each) => each >= from && each <= to)
          .map((each) => (
            <span key={each} class="changed" style={{ left: place(each) }} />
          ))}
        <span class="playhead" style={{ left: place(position) }} />
        <input
          type="range"
          aria-label="Position in the log"
          min={from}
          max={to}
          value={position}
          onInput={(event) => onMove(event.currentTarget.valueAsNumber)}
        />
      </div>
      <div class="legend">
        <span>{from.toLocaleString()}</span>
        <span class="line wrapped">
          {marks.map(([mark, label, tone]) => (
            <span key={mark} class={`swatch ${tone}`}>
              {label}
            </span>
          ))}
          {changed.length > 0 && <span class="swatch good">Changed verdicts</span>}
        </span>
        <span>{to.toLocaleString()}</span>
      </div>
    </Card>
  );
}
