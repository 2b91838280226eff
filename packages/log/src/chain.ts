import { type Json, schemaVersionOf, type TimedEvent } from "@qualm/core";
import { sha256 } from "./body.ts";
import type { EventRow } from "./database/tables.ts";
import { checkEvent } from "./event-check.ts";

/** The last event of a stream. An append names the head that it expects. */
export interface Head {
  version: number;
  hash: string;
}

export const emptyHead: Head = { version: 0, hash: "" };

export function digestOf({ sealed, body }: Pick<EventRow, "sealed" | "body">): string {
  return sha256(`${sealed}\n${body}`);
}

/** Covers a digest of the content, not the content itself, so that the chain outlives an erasure. */
export function chainHash(previousHash: string, row: Omit<EventRow, "hash">): string {
  const { stream, version, type, schema, at, erased } = row;
  return sha256(JSON.stringify([previousHash, stream, version, type, schema, at, erased ?? digestOf(row)]));
}

/** The rows that put the events after a head. Throws if one breaks its schema. */
export function chainRows(
  stream: string,
  head: Head,
  events: readonly TimedEvent[],
  pack: (data: Json) => Pick<EventRow, "body" | "sealed">,
): EventRow[] {
  let { version, hash } = head;
  return events.map(({ type, data, at }) => {
    checkEvent(type, data);
    const { body, sealed } = pack(data as Json);
    const row = { stream, version: ++version, type, schema: schemaVersionOf(type), at, body, sealed, hash };
    hash = chainHash(hash, row);
    row.hash = hash;
    return row;
  });
}
