import { CircleAlert, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import type { Query } from "../data/query.ts";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children: ComponentChildren;
}

export function Empty({ icon: Icon, title, children }: EmptyProps): JSX.Element {
  return (
    <div class="empty">
      <Icon size={28} strokeWidth={1.5} />
      <h2>{title}</h2>
      <div class="stack">{children}</div>
    </div>
  );
}

export function Loading(): JSX.Element {
  return (
    <div class="skeleton" role="progressbar" aria-label="Loading">
      <i />
      <i />
      <i />
      <i />
    </div>
  );
}

export function Problem({ error }: { error?: Error }): JSX.Element | null {
  return error ? (
    <p class="notice bad prose" role="alert">
      {error.message}
    </p>
  ) : null;
}

interface LoadedProps<Data> {
  query: Query<Data>;
  children(data: Data): ComponentChildren;
}

/** A query's data, or else its loading or error state. */
export function Loaded<Data>({ query: { data, error, reload }, children }: LoadedProps<Data>): ComponentChildren {
  if (data !== undefined) return children(data);
  if (!error) return <Loading />;
  return (
    <Empty icon={CircleAlert} title="This could not be loaded">
      <p role="alert">{error.message}</p>
      <button type="button" class="button" onClick={reload}>
        Try again
      </button>
    </Empty>
  );
}
