import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Problem } from "./states.tsx";
import { useTask } from "./task.ts";
import { announce } from "./toasts.tsx";

interface ButtonProps {
  children?: ComponentChildren;
  /** Left out, it submits its form. */
  onClick?(): void;
  look?: "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  /** The key that does the same. */
  shortcut?: string;
  label?: string;
  disabled?: boolean;
}

export function Button({ children, onClick, look, icon: Icon, shortcut, label, disabled }: ButtonProps): JSX.Element {
  const type = onClick ? "button" : "submit";
  return (
    <button type={type} class={`button ${look ?? ""}`} aria-label={label} title={label} {...{ onClick, disabled }}>
      {Icon && <Icon size={children ? 14 : 16} strokeWidth={1.75} />}
      {children}
      {shortcut && (
        <span class="key" aria-hidden="true">
          {shortcut}
        </span>
      )}
    </button>
  );
}

interface ActionProps extends Omit<ButtonProps, "onClick"> {
  act(): Promise<unknown>;
  /** What to tell the person afterwards. */
  done: string;
  /** For an action that is hard to take back: what it will do. */
  confirm?: { title: string; text: string };
}

/** A button that asks the server for something. */
export function Action({ act, done, confirm, ...button }: ActionProps): JSX.Element {
  const task = useTask(({ message }) => announce({ text: message, isError: true }));
  const [isAsking, setAsking] = useState(false);
  const perform = (): Promise<void> => act().then(() => announce({ text: done }));
  return (
    <>
      <Button {...button} disabled={task.isBusy} onClick={() => (confirm ? setAsking(true) : task.start(perform))} />
      {isAsking && confirm && (
        <Dialog
          title={confirm.title}
          onClose={() => setAsking(false)}
          submit={{ label: confirm.title, look: "danger", act: perform }}
        >
          <p>{confirm.text}</p>
        </Dialog>
      )}
    </>
  );
}

interface DialogProps {
  title: string;
  children: ComponentChildren;
  onClose(): void;
  /** The dialog closes when `act` succeeds, and otherwise shows why not. */
  submit?: { label: string; look?: ButtonProps["look"]; disabled?: boolean; act(): Promise<unknown> };
}

export function Dialog({ title, children, onClose, submit }: DialogProps): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  const task = useTask();
  useLayoutEffect(() => element.current?.showModal(), []);
  const close = (): void => element.current?.close();
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    if (submit) task.start(() => submit.act().then(close));
  };
  return (
    <dialog ref={element} aria-label={title} onClose={onClose}>
      <form onSubmit={onSubmit}>
        <h2>{title}</h2>
        <div class="stack">
          {children}
          <Problem error={task.error} />
        </div>
        <div class="dialog-buttons">
          <Button onClick={close}>{submit ? "Cancel" : "Close"}</Button>
          {submit && (
            <Button look={submit.look ?? "primary"} disabled={submit.disabled || task.isBusy}>
              {submit.label}
            </Button>
          )}
        </div>
      </form>
    </dialog>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [Value, string])[];
  onChange(value: Value): void;
}

export function Choice<Value>({ label, value, options, onChange }: ChoiceProps<Value>): JSX.Element {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={text} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  placeholder?: string;
  /** With rows, it is an editor for several lines. */
  rows?: number;
  type?: "search" | "password";
  /** The label is only for screen readers. */
  isBare?: boolean;
  id?: string;
}

export function Field({ label, onInput, rows, type, isBare, ...rest }: FieldProps): JSX.Element {
  const common = {
    ...rest,
    spellcheck: false,
    autocomplete: "off",
    autocapitalize: "off" as const,
    onInput: (event: Event) => onInput((event.target as HTMLInputElement).value),
  };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is the control
    <label class="field">
      <span class={isBare ? "unseen" : ""}>{label}</span>
      {rows ? <textarea rows={rows} {...common} /> : <input type={(type ?? "text") as "text"} {...common} />}
    </label>
  );
}
