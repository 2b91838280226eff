import { type Case, grantCovers, type StandingGrant } from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";

/** The standing grants that haven't been revoked. */
export class Grants {
  readonly #byId = new Map<string, StandingGrant>();

  apply({ type, data, at }: LoggedEvent): void {
    if (type === "grant.revoked") this.#byId.delete(data.id);
    if (type !== "grant.issued") return;
    for (const { id, expiresAt } of this.#byId.values()) if (expiresAt <= at) this.#byId.delete(id);
    this.#byId.set(data.id, data);
  }

  live(now: number): StandingGrant[] {
    return [...this.#byId.values()].filter(({ expiresAt }) => expiresAt > now);
  }

  /** Those that bear on a case. An agent's grant doesn't serve whoever delegates to it. */
  read({ agent, principals = [], action, effects }: Case, now: number): StandingGrant[] | undefined {
    if (this.#byId.size === 0) return undefined;
    const found = this.live(now).filter(
      (grant) =>
        [agent, ...principals].every((name) => (grant.agent ?? name) === name) &&
        (grant.tool ?? action.tool) === action.tool &&
        effects.some((effect) => grantCovers(grant, effect)),
    );
    return found.length > 0 ? found : undefined;
  }
}
