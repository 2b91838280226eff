import { erasureStream, messageOf } from "@qualm/core";
import { type Blobs, hasBlobs, packBody } from "./body.ts";
import { type Anchors, ChainCheck, type Verification } from "./chain-check.ts";
import type { EventRow } from "./database/tables.ts";
import type { EventLog } from "./event-log.ts";
import { type ExportedEvent, exportedEventSchema } from "./export.ts";
import type { RowFilter } from "./store.ts";

export type Lines = AsyncIterable<string> | Iterable<string>;

export async function verifyLog(log: EventLog, anchors: Anchors = {}): Promise<Verification> {
  return (await checkLog(log, anchors)).result();
}

export async function checkLog(log: EventLog, anchors: Anchors): Promise<ChainCheck> {
  const lengths = await log.streamLengths();
  const check = await checkRows(log, anchors, [{}]);
  for (const [stream, length] of lengths) check.expectLength(stream, length);
  return check;
}

/** Throws unless the stream's own chain is whole. */
export async function verifyStream(log: EventLog, stream: string): Promise<void> {
  const [fault] = (await checkRows(log, {}, [{ stream }, { stream: erasureStream(stream) }])).result().faults;
  if (fault) throw new Error(`The log is not whole: ${fault}.`);
}

async function checkRows(log: EventLog, anchors: Anchors, filters: RowFilter[]): Promise<ChainCheck> {
  const check = new ChainCheck("position", anchors, log.hasKey ? () => log.vault.signer : undefined);
  for (const filter of filters) {
    for await (const rows of log.store.pages(filter)) {
      for (const row of rows) {
        check.add(row, row.position);
        if (hasBlobs(row.body))
          await checkBlobs(log, row).catch((error) => check.fault(messageOf(error), row.position));
      }
    }
  }
  return check;
}

async function checkBlobs(log: EventLog, row: EventRow): Promise<void> {
  const { salt, data } = await log.store.bodyOf(row);
  if (packBody(salt, data, new Map()) === row.body) return;
  throw new Error(`a long value in event ${row.version} of ${row.stream} does not match its hash: edited`);
}

/** `onRow` is given each event in the form in which it was stored. */
export async function verifyExport(
  lines: Lines,
  anchors: Anchors = {},
  onRow?: (row: EventRow, blobs: Blobs) => Promise<void> | undefined,
): Promise<Verification & { partial?: true }> {
  const check = new ChainCheck("line", anchors);
  let lineNumber = 0;
  let previous: ExportedEvent | undefined;
  for await (const text of lines) {
    lineNumber++;
    if (text.trim() === "") continue;
    const event = parseLine(text);
    if (!event) {
      check.fault("not an exported event", lineNumber);
      continue;
    }
    const expected = (previous?.line ?? 0) + 1;
    const { lines: total, partial } = previous ?? event;
    if (event.line !== expected || event.lines !== total || event.partial !== partial) {
      check.fault(
        `has event ${event.line} of ${event.lines} where ${expected} belongs: removed or reordered`,
        lineNumber,
      );
    }
    const { stream, version, type, schema, at, salt, data, sealed = null, erased = null, hash } = event;
    const blobs: Blobs = new Map();
    const row = { stream, version, type, schema, at, body: packBody(salt, data, blobs), sealed, erased, hash };
    check.add(row, lineNumber);
    if (onRow) await onRow(row, blobs);
    previous = event;
  }
  if (!previous) check.fault("the file holds no events");
  else if (previous.line !== previous.lines) {
    check.fault(`the file ends at event ${previous.line} of ${previous.lines}: its end was removed`);
  }
  return { ...check.result(previous?.partial), partial: previous?.partial };
}

function parseLine(text: string): ExportedEvent | undefined {
  try {
    return exportedEventSchema.parse(JSON.parse(text.trim()));
  } catch {
    return undefined;
  }
}
