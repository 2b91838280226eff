import { randomBytes } from "node:crypto";
import { coalesce, type EventData, InputError, type NewEvent, nameSchema, type Role, tokenStream } from "@qualm/core";
import { ConflictError, emptyHead, type Head, sha256 } from "@qualm/log";
import type { Runtime } from "@qualm/runtime";

/** Who makes a request. `name` is what the log records for all that they do. */
export interface Caller {
  name: string;
  role: Role;
  /** For the role `agent`: the one agent that it can see and act as. */
  agent?: string;
}

export interface TokenRequest extends Caller {
  forMs?: number;
}

export interface TokenReport extends Caller {
  by: string;
  createdAt: string;
  expiresAt?: string;
}

type Issued = EventData<"token.created"> & { at: number };

const mostTokens = 10_000;
const mostConflicts = 100;
const longestMs = 3650 * 86_400_000;

/** The live tokens. Every answer comes from the log's latest state, so a revocation holds at once in every process. */
export class Tokens {
  readonly #runtime: Runtime;
  readonly #byDigest = new Map<string, Issued>();
  #head: Head = emptyHead;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async identify(token: string): Promise<Caller | undefined> {
    await this.#catchUp();
    const issued = this.#byDigest.get(sha256(token));
    return issued && isLive(issued) ? { name: issued.name, role: issued.role, agent: issued.agent } : undefined;
  }

  async list(): Promise<TokenReport[]> {
    await this.#catchUp();
    return this.#live().map(({ name, role, agent, by, at, expiresAt }) => ({
      ...{ name, role, agent, by },
      createdAt: new Date(at).toISOString(),
      expiresAt: expiresAt === undefined ? undefined : new Date(expiresAt).toISOString(),
    }));
  }

  /** Returns the token, which is never stored. */
  async create(request: TokenRequest, by: string): Promise<string> {
    const { token, event } = this.#draft(request, by);
    await this.#append(() => {
      const live = this.#live();
      if (live.length >= mostTokens) throw new InputError(`There are ${mostTokens} tokens already. Revoke some.`);
      if (!live.some(({ name }) => name === request.name)) return event;
      throw new InputError(`There is a token named ${JSON.stringify(request.name)} already. Revoke it first.`);
    });
    return token;
  }

  /** An admin's token, if the log has never had a token. Of several servers that start at once, one gets it. */
  async createFirst(name: string, by: string): Promise<string | undefined> {
    const { token, event } = this.#draft({ name, role: "admin" }, by);
    return (await this.#append(() => (this.#head.version === 0 ? event : undefined))) ? token : undefined;
  }

  async revoke(name: string, by: string): Promise<void> {
    await this.#append(() => {
      if (this.#live().some((issued) => issued.name === name)) return { type: "token.revoked", data: { name, by } };
      throw new InputError(`There is no token named ${JSON.stringify(name)}. \`qualm token list\` lists them.`);
    });
  }

  #draft({ name, role, agent, forMs }: TokenRequest, by: string): { token: string; event: NewEvent } {
    if (![name, agent ?? name].every((each) => nameSchema.safeParse(each).success))
      throw new InputError("A name has 1 to 100 printable characters.");
    if (role !== "agent" && agent !== undefined) throw new InputError("Only the role agent is tied to an agent.");
    if (forMs !== undefined && !(forMs > 0 && forMs <= longestMs))
      throw new InputError("A token that expires lasts for more than no time, and at most ten years.");
    const actsAs = role === "agent" ? this.#runtime.view.governance.agent(agent ?? name).name : undefined;
    const token = `qualm_${randomBytes(32).toString("hex")}`;
    const data = { name, role, agent: actsAs, digest: sha256(token), expiresAt: forMs && Date.now() + forMs, by };
    return { token, event: { type: "token.created", data } };
  }

  #live(): Issued[] {
    return [...this.#byDigest.values()].filter(isLive);
  }

  async #append(decide: () => NewEvent | undefined): Promise<boolean> {
    for (let attempt = 1; ; attempt++) {
      await this.#catchUp();
      const event = decide();
      if (!event) return false;
      try {
        await this.#runtime.publish(tokenStream, event, this.#head);
        return true;
      } catch (error) {
        if (!(error instanceof ConflictError) || attempt === mostConflicts) throw error;
      }
    }
  }

  readonly #catchUp = coalesce(async () => {
    const { log } = this.#runtime;
    for await (const logged of log.read(tokenStream, this.#head.version)) {
      const event = log.reveal(logged);
      if (event.type === "token.created") this.#byDigest.set(event.data.digest, { ...event.data, at: event.at });
      if (event.type === "token.revoked") {
        for (const [digest, { name }] of this.#byDigest) if (name === event.data.name) this.#byDigest.delete(digest);
      }
      this.#head = { version: event.version, hash: event.hash };
    }
  });
}

function isLive({ expiresAt = Number.POSITIVE_INFINITY }: Issued): boolean {
  return expiresAt > Date.now();
}
