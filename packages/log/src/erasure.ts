import { randomUUID } from "node:crypto";
import { erasureStream, type Json, mapStrings, type TimedEvent, upkeepStream } from "@qualm/core";
import { type Blobs, packBody } from "./body.ts";
import { chainRows, digestOf, type Head } from "./chain.ts";
import type { EventRow } from "./database/tables.ts";
import type { EventLog } from "./event-log.ts";
import { verifyStream } from "./verify.ts";

export interface Erasure {
  by: string;
  reason: string;
  /** What is to be left of each event's redacted data, in the stream's order. */
  remainderOf(type: string, data: Json): Json;
}

const streamsInRecord = 200;

/** Erases parts of a stream's events, and logs a signed record of what is left. Returns how many events changed. */
export async function erase(log: EventLog, stream: string, { by, reason, remainderOf }: Erasure): Promise<number> {
  // Signing what is left of an edited event would make the edit look lawful.
  await verifyStream(log, stream);
  const [oldBlobs, blobs]: [Blobs, Blobs] = [new Map(), new Map()];
  const changed: EventRow[] = [];
  for await (const rows of log.store.pages({ stream })) {
    for (const row of rows) {
      const { data } = await log.store.bodyOf(row);
      packBody("", data, oldBlobs);
      const remainder = remainderOf(row.type, data);
      const body = packBody(randomUUID(), remainder, blobs);
      if (JSON.stringify(remainder) === JSON.stringify(data)) continue;
      const sealed = row.sealed && resealed(log, row.sealed, data, remainder);
      changed.push({ ...row, body, sealed, erased: row.erased ?? digestOf(row) });
    }
  }
  if (changed.length === 0) return 0;

  const events = changed.map((row) => ({ version: row.version, digest: digestOf(row) }));
  const data = log.vault.sign({ ...log.redacted({ by, reason }), stream, events });
  const event: TimedEvent = { type: "log.erased", data, at: Date.now() };
  const records = erasureStream(stream);
  const record = chainRows(records, await log.head(records), [event], (whole) => ({
    body: packBody(randomUUID(), whole, new Map()),
    sealed: null,
  }));
  // Only those that were read: an event that is appended meanwhile must keep its own.
  const unused = [...oldBlobs.keys()].filter((address) => !blobs.has(address));
  await log.store.rewrite(stream, changed, { kept: blobs, unused }, record);
  await forget(log);
  return changed.length;
}

/** Drops whole streams, each after a signed record of its head. Returns how many, as one that has grown since is kept. */
export async function prune(
  log: EventLog,
  streams: readonly (Head & { stream: string })[],
  by: string,
): Promise<number> {
  let dropped = 0;
  for (let start = 0; start < streams.length; start += streamsInRecord) {
    const heads = streams
      .slice(start, start + streamsInRecord)
      .map(({ stream, version, hash }) => ({ stream, version, hash }));
    await log.appendAtEnd(upkeepStream, { type: "log.pruned", data: log.vault.sign(log.redacted({ by, heads })) });
    dropped += await log.store.drop(heads);
  }
  if (dropped > 0) await forget(log);
  return dropped;
}

/** Only the secrets of strings that are left as they were. */
function resealed(log: EventLog, sealed: string, data: Json, remainder: Json): string | null {
  const [before, after] = [stringsIn(data), stringsIn(remainder)];
  const cuts = log.vault.openCuts(sealed);
  return log.vault.sealCuts(
    cuts.filter(([path]) => after.get(JSON.stringify(path)) === before.get(JSON.stringify(path))),
  );
}

function stringsIn(data: Json): Map<string, string> {
  const strings = new Map<string, string>();
  mapStrings(data, (text, path) => strings.set(JSON.stringify(path), text).size);
  return strings;
}

/** Snapshots may quote what is gone, and so may the database's free pages. */
async function forget(log: EventLog): Promise<void> {
  await log.snapshots.clear();
  await log.store.scrub();
}
