import { messageOf } from "@qualm/core";
import { packBody } from "./body.ts";
import { chainHash, emptyHead, type Head } from "./chain.ts";
import type { EventRow } from "./database/tables.ts";
import type { EventLog } from "./event-log.ts";
import { type ExportedEvent, exportedEventSchema } from "./export.ts";

export interface Verification {
  ok: boolean;
  events: number;
  streams: number;
  /** The first faults, each with its place. */
  faults: string[];
}

const mostFaults = 100;

/** Follows every stream's hash chain. After a fault it picks the chain up again, so that one fault is named once. */
class ChainCheck {
  readonly heads = new Map<string, Head>();
  readonly #faults: string[] = [];
  #events = 0;

  add(row: EventRow, place: string): void {
    const head = this.heads.get(row.stream) ?? emptyHead;
    if (row.version !== head.version + 1) {
      this.fault(
        `${place}: ${row.stream} has event ${row.version} where ${head.version + 1} belongs: removed or reordered`,
      );
    } else if (chainHash(head.hash, row) !== row.hash) {
      this.fault(`${place}: event ${row.version} of ${row.stream} (${row.type}) does not match its hash: edited`);
    }
    this.heads.set(row.stream, { version: row.version, hash: row.hash });
    this.#events++;
  }

  fault(text: string): void {
    if (this.#faults.length < mostFaults) this.#faults.push(text);
  }

  result(): Verification {
    return { ok: this.#faults.length === 0, events: this.#events, streams: this.heads.size, faults: this.#faults };
  }
}

export async function verifyLog(log: EventLog): Promise<Verification> {
  const check = new ChainCheck();
  const lengths = await log.streamLengths();
  for await (const row of log.rows({})) {
    const place = `position ${row.position}`;
    check.add(row, place);
    if (row.body.endsWith("]]}"))
      await checkBlobs(log, row).catch((error) => check.fault(`${place}: ${messageOf(error)}`));
  }
  for (const [stream, length] of lengths) {
    const { version } = check.heads.get(stream) ?? emptyHead;
    if (version < length) check.fault(`${stream} has ${version} of its ${length} events: its end was removed`);
  }
  return check.result();
}

async function checkBlobs(log: EventLog, row: EventRow): Promise<void> {
  if (packBody(await log.dataOf(row), new Map()) === row.body) return;
  throw new Error(`a long value in event ${row.version} of ${row.stream} does not match its hash: edited`);
}

export async function verifyExport(lines: AsyncIterable<string> | Iterable<string>): Promise<Verification> {
  const check = new ChainCheck();
  let lineNumber = 0;
  let previous: Pick<ExportedEvent, "line" | "lines"> | undefined;
  for await (const text of lines) {
    const place = `line ${++lineNumber}`;
    const event = text.trim() === "" ? "blank" : parseLine(text);
    if (event === "blank") continue;
    if (!event) {
      check.fault(`${place}: not an exported event`);
      continue;
    }
    const expected = (previous?.line ?? 0) + 1;
    if (event.line !== expected || event.lines !== (previous ?? event).lines) {
      check.fault(
        `${place}: has event ${event.line} of ${event.lines} where ${expected} belongs: removed or reordered`,
      );
    }
    check.add({ ...event, sealed: event.sealed ?? null, body: packBody(event.data, new Map()) }, place);
    previous = event;
  }
  if (!previous) check.fault("the file holds no events");
  else if (previous.line !== previous.lines) {
    check.fault(`the file ends at event ${previous.line} of ${previous.lines}: its end was removed`);
  }
  return check.result();
}

function parseLine(text: string): ExportedEvent | undefined {
  try {
    return exportedEventSchema.parse(JSON.parse(text.trim()));
  } catch {
    return undefined;
  }
}
