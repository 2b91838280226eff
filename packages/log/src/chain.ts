import { sha256 } from "./body.ts";
import type { EventRow } from "./database/tables.ts";

/** The last event of a stream. An append names the head that it expects. */
export interface Head {
  version: number;
  hash: string;
}

export const emptyHead: Head = { version: 0, hash: "" };

export function chainHash(previousHash: string, row: Omit<EventRow, "hash">): string {
  const { stream, version, type, schema, at, sealed, body } = row;
  return sha256(JSON.stringify([previousHash, stream, version, type, schema, at, sealed]) + body);
}
