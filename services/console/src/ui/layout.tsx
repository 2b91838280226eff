import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { duration } from "./format.ts";

interface Titled {
  title: ComponentChildren;
  /** Beside the title. */
  note?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** `isFlush` leaves padding and scrolling to the content. */
export function Page({ title, note, actions, children, isFlush }: Titled & { isFlush?: boolean }): JSX.Element {
  return (
    <>
      <header class="page-head">
        <h1>{title}</h1>
        <span class="soft">{note}</span>
        <div class="actions">{actions}</div>
      </header>
      {isFlush ? (
        children
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must be reachable by keyboard
        <div class="page-body" tabIndex={0}>
          {children}
        </div>
      )}
    </>
  );
}

export function Card({ title, note, actions, children }: Titled): JSX.Element {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        <span class="soft">{note}</span>
        <div class="actions">{actions}</div>
      </header>
      {children}
    </section>
  );
}

export function Section({ title, actions, children }: Titled): JSX.Element {
  return (
    <section class="section">
      <header>
        <h3>{title}</h3>
        <div class="actions">{actions}</div>
      </header>
      {children}
    </section>
  );
}

export function Stats({ items }: { items: [label: string, value: string | number, hint?: string][] }): JSX.Element {
  return (
    <dl class="stats">
      {items.map(([label, value, hint]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value.toLocaleString()}</dd>
          {hint && <dd class="hint">{hint}</dd>}
        </div>
      ))}
    </dl>
  );
}

const tickMs = 10_000;

export function Ago({ at }: { at: string | number }): JSX.Element {
  const [, tick] = useState(0);
  useEffect(() => {
    const clock = setInterval(() => tick(Date.now()), tickMs);
    return () => clearInterval(clock);
  }, []);
  const date = new Date(at);
  const age = Date.now() - date.getTime();
  return (
    <time class="soft" dateTime={date.toISOString()} title={date.toLocaleString()}>
      {age < tickMs ? "just now" : `${duration(age)} ago`}
    </time>
  );
}
