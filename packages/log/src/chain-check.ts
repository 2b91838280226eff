import type { EventData } from "@qualm/core";
import { chainHash, digestOf, emptyHead, type Head } from "./chain.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { EventRow } from "./database/tables.ts";
import { isSigned } from "./signature.ts";

export interface Verification {
  ok: boolean;
  events: number;
  streams: number;
  /** The events that have had a payload erased, and the streams that retention has dropped. */
  erased: number;
  pruned: number;
  /** The checkpoint that it was held against. */
  checkpoint?: Pick<Checkpoint, "at" | "signer">;
  /** The first faults, each with its place. */
  faults: string[];
}

export interface Anchors {
  checkpoint?: Checkpoint;
  /** The public key that must have signed the checkpoint, and every erasure and pruning. */
  signer?: string;
}

const mostFaults = 100;

/** Follows every stream's hash chain. After a fault it picks the chain up again, so that one fault is named once. */
export class ChainCheck {
  readonly heads = new Map<string, Head>();
  readonly #checkpoint: Checkpoint | undefined;
  readonly #vouched: Map<string, Head>;
  readonly #fetchSigner: () => string | undefined;
  /** What is left of each erased event, and all that signed records say is left. */
  readonly #erased = new Map<string, string>();
  readonly #recorded = new Set<string>();
  readonly #pruned = new Map<string, Head>();
  readonly #rewritten = new Set<string>();
  readonly #faults: string[] = [];
  readonly #unit: string;
  #events = 0;

  /** `unit` names the numbers that place a row. `ownSigner` holds unless the anchors name one. */
  constructor(unit: "position" | "line", { checkpoint, signer }: Anchors, ownSigner?: () => string) {
    this.#unit = unit;
    this.#fetchSigner = () => signer ?? ownSigner?.() ?? checkpoint?.signer;
    const flaw = checkpoint && this.#flawIn(checkpoint);
    if (flaw) this.fault(`the checkpoint ${flaw}`);
    this.#checkpoint = flaw ? undefined : checkpoint;
    this.#vouched = new Map(this.#checkpoint?.heads.map(([stream, version, hash]) => [stream, { version, hash }]));
  }

  add(row: EventRow, place: number): void {
    const { stream, version, type, hash } = row;
    const head = this.heads.get(stream) ?? emptyHead;
    if (version !== head.version + 1) {
      this.fault(`${stream} has event ${version} where ${head.version + 1} belongs: removed or reordered`, place);
    } else if (chainHash(head.hash, row) !== hash) {
      this.fault(`event ${version} of ${stream} (${type}) does not match its hash: edited`, place);
    } else if (type === "log.erased" || type === "log.pruned") this.#addRecord(row, place);
    if (row.erased) this.#erased.set(`event ${version} of ${stream}`, digestOf(row));
    const vouched = this.#vouched.get(stream);
    if (vouched?.version === version && vouched.hash !== hash) this.#rewritten.add(stream);
    this.heads.set(stream, { version, hash });
    this.#events++;
  }

  fault(text: string, place?: number): void {
    if (this.#faults.length < mostFaults) this.#faults.push(place ? `${this.#unit} ${place}: ${text}` : text);
  }

  /** Holds a stream against the length that it is known to have had. */
  expectLength(stream: string, length: number): void {
    const { version } = this.heads.get(stream) ?? emptyHead;
    if (version >= length || (this.#pruned.get(stream)?.version ?? 0) >= length) return;
    this.fault(`${stream} has ${version} of its ${length} events: ${version > 0 ? "its end" : "it"} was removed`);
  }

  /** `isPartial`: whole streams are left out on purpose. */
  result(isPartial = false): Verification {
    for (const [event, digest] of this.#erased) {
      if (!this.#recorded.has(`${event} ${digest}`)) this.fault(`${event} is erased, with no signed record of that`);
    }
    for (const [stream, { version, hash }] of this.#vouched) {
      if (!isPartial || this.heads.has(stream)) this.expectLength(stream, version);
      // A run's id can be used again once the run is pruned.
      const pruned = this.#pruned.get(stream);
      const wasPruned = pruned && (pruned.version > version || pruned.hash === hash);
      if (this.#rewritten.has(stream) && !wasPruned) {
        this.fault(`${stream} differs from the checkpoint at or before event ${version}: rewritten`);
      }
    }
    const checkpoint = this.#checkpoint && { at: this.#checkpoint.at, signer: this.#checkpoint.signer };
    const faults = [...new Set(this.#faults)];
    const counts = { events: this.#events, streams: this.heads.size };
    return {
      ok: faults.length === 0,
      ...counts,
      erased: this.#erased.size,
      pruned: this.#pruned.size,
      checkpoint,
      faults,
    };
  }

  #addRecord({ type, body }: EventRow, place: number): void {
    const record: EventData<"log.erased" | "log.pruned"> = JSON.parse(body).data;
    const flaw = this.#flawIn(record);
    if (flaw) this.fault(`the record ${type} ${flaw}`, place);
    else if ("heads" in record) for (const head of record.heads) this.#pruned.set(head.stream, head);
    else {
      for (const { version, digest } of record.events) {
        this.#recorded.add(`event ${version} of ${record.stream} ${digest}`);
      }
    }
  }

  #flawIn(signed: Pick<Checkpoint, "signer" | "signature">): string | undefined {
    if (!isSigned(signed)) return "does not match its signature";
    const expected = this.#fetchSigner() ?? signed.signer;
    return signed.signer === expected ? undefined : `was signed by ${signed.signer}, not by ${expected}`;
  }
}
