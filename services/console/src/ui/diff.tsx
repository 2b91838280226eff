import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./controls.tsx";
import type { DiffLine } from "./diff-lines.ts";
import { counted } from "./format.ts";

const linesAtFirst = 200;

export function Diff({ lines }: { lines: DiffLine[] }): JSX.Element {
  const [shown, setShown] = useState(linesAtFirst);
  return (
    <div class="diff">
      {lines.slice(0, shown).map(({ kind, text }, index) => (
        <div key={index} class={kind}>
          {text}
        </div>
      ))}
      {lines.length > shown && (
        <Button look="quiet" onClick={() => setShown(shown * 5)}>
          Show more of {counted(lines.length, "line")}
        </Button>
      )}
    </div>
  );
}
