/**
 * Tells a process that the log has news for it. Only the log carries the news itself, so a message that is lost,
 * doubled or forged can change when an event is heard, but never whether or how often.
 */
export interface Bus {
  /** This process has appended an event that others should hear of. */
  announce(): void;
  /** Passes on what is still to be announced, for a moment at most. */
  close(): Promise<void>;
}

/** Called when there may be news. */
export type Ring = () => void;
