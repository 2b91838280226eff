const mostKept = 256;

/** The sessions that were used last. Opening one anew reads its checkpoint and all that came after. */
export class KeptSessions<Session> {
  readonly #byRun = new Map<string, Promise<Session>>();

  get(run: string, open: () => Promise<Session>): Promise<Session> {
    const session =
      this.#byRun.get(run) ??
      open().catch((error: unknown) => {
        this.#byRun.delete(run);
        throw error;
      });
    this.#byRun.delete(run);
    this.#byRun.set(run, session);
    const [oldest = run] = this.#byRun.keys();
    if (this.#byRun.size > mostKept) this.#byRun.delete(oldest);
    return session;
  }
}
