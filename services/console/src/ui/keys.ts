import { useLayoutEffect, useRef } from "preact/hooks";

export type KeyBindings = Record<string, (() => void) | false | undefined>;

/** Only moving about may repeat: a key that is held down must not answer one question after another. */
const repeating = ["j", "k"];

/** Single keys, while the person is neither typing nor in a dialog. A letter after `g` is bound as `g i`. */
export function useKeys(bindings: KeyBindings): void {
  const latest = useRef(bindings);
  latest.current = bindings;
  useLayoutEffect(() => {
    let previous = "";
    const listener = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).matches("input:not([type=range], [type=checkbox]), textarea, select");
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
      const name = previous === "g" ? `g ${event.key}` : event.key;
      previous = name;
      const action = latest.current[name];
      if (!action || (event.repeat && !repeating.includes(name))) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

/** `j` and `k` for a list of links or summaries, which Enter then opens. */
export function focusMoves(selector: string): KeyBindings {
  const move = (by: number) => (): void => {
    const all = [...document.querySelectorAll<HTMLElement>(selector)];
    all[Math.max(0, all.indexOf(document.activeElement as HTMLElement) + by)]?.focus();
  };
  return { j: move(1), k: move(-1) };
}
