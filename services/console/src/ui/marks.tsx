import type { JSX } from "preact";

export type Tone = "good" | "info" | "warn" | "bad" | "plain";

const wordsByTone = {
  good: ["completed", "approved", "green", "current", "caught", "spared"],
  info: ["protect", "running", "verifying", "shadow", "canary", "rolled_back", "undone"],
  warn: ["ask", "waiting", "retrying", "paused", "half-open", "yellow", "needless", "quarantined"],
  bad: ["deny", "denied", "failed", "rejected", "needs_attention", "stopped", "open", "red", "withdrawn", "missed"],
};

export function toneOf(word: string): Tone {
  return (Object.entries(wordsByTone).find(([, words]) => words.includes(word))?.[0] ?? "plain") as Tone;
}

/** A verdict, status or grade. Each has one colour everywhere. */
export function Badge({ children, tone }: { children: string; tone?: Tone }): JSX.Element {
  return <span class={`badge ${tone ?? toneOf(children)}`}>{children.replaceAll("_", " ")}</span>;
}

export function Meter({ share, text, tone }: { share: number; text: string; tone: Tone }): JSX.Element {
  return (
    <span class={`meter ${tone}`}>
      <span class="meter-track">
        <i style={{ width: `${Math.min(1, share) * 100}%` }} />
      </span>
      <span>{text}</span>
    </span>
  );
}

/** Fear or frustration. */
export function Level({ value, tone }: { value: number; tone: Tone }): JSX.Element {
  return value < 0.005 ? <span class="soft">–</span> : <Meter share={value} text={value.toFixed(2)} tone={tone} />;
}

export function Sparkline({ levels }: { levels: number[] }): JSX.Element {
  const top = Math.max(1, ...levels);
  const points = levels.map((level, index) => `${(index * 80) / (levels.length - 1)},${17 - (level / top) * 16}`);
  return (
    <svg class={levels.some(Boolean) ? "sparkline warn" : "sparkline"} viewBox="0 0 80 18" aria-hidden="true">
      <polyline points={points.join(" ")} />
    </svg>
  );
}

/** A sentence in which backticks mark code, as in a scar's story. */
export function Story({ text }: { text: string }): JSX.Element {
  return <p>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</p>;
}
