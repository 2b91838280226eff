/** What drives runs: this process, or Temporal and its workers. */
export interface Host {
  /** Sees to it that the run is driven, as far as it can go. Harmless at any time. */
  wake(run: string): Promise<void>;
  /** Wakes the run, and resolves when it and the runs tied to it have ended or need a person. */
  settle(run: string): Promise<void>;
  close(): Promise<void>;
}
