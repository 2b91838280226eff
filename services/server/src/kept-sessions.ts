import { BoundedMap } from "@qualm/core";

const mostKept = 256;

/** The sessions that were used last. Opening one anew reads its checkpoint and all that came after. */
export class KeptSessions<Session> {
  readonly #byRun = new BoundedMap<Promise<Session>>(mostKept);

  get(run: string, open: () => Promise<Session>): Promise<Session> {
    const session =
      this.#byRun.get(run) ??
      open().catch((error: unknown) => {
        this.#byRun.delete(run);
        throw error;
      });
    this.#byRun.set(run, session);
    return session;
  }
}
