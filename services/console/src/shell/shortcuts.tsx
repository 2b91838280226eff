import type { JSX } from "preact";
import { Dialog } from "../ui/controls.tsx";
import { Section } from "../ui/layout.tsx";
import { sections } from "./sections.ts";

const groups: Record<string, [keys: string, meaning: string][]> = {
  Act: [
    ["j k", "Next and previous"],
    ["a", "Approve"],
    ["r", "Reject"],
    ["e", "Give a reason"],
    ["p", "Try the call out"],
    ["n", "Start a run"],
    ["u", "Undo the run"],
    ["/", "Filter"],
  ],
  "Go to": sections.map(({ key, label }) => [`g ${key}`, label]),
};

export function Shortcuts({ onClose }: { onClose(): void }): JSX.Element {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div class="columns even">
        {Object.entries(groups).map(([title, shortcuts]) => (
          <Section key={title} title={title}>
            {shortcuts.map(([keys, meaning]) => (
              <p key={keys} class="line">
                <span class="grow">{meaning}</span>
                {keys.split(" ").map((key) => (
                  <kbd key={key} class="key">
                    {key}
                  </kbd>
                ))}
              </p>
            ))}
          </Section>
        ))}
      </div>
    </Dialog>
  );
}
