import type { EventRow } from "./database/tables.ts";
import type { EventLog } from "./event-log.ts";
import { openLog } from "./open.ts";
import { type Lines, verifyExport } from "./verify.ts";

const rowsInBatch = 500;

/** An export as a log without a key, in a temporary database. Throws unless the export is whole. */
export async function openExport(lines: Lines): Promise<{ log: EventLog; isPartial: boolean }> {
  // SQLite keeps a database with no name in a file that it has already unlinked.
  const log = await openLog({ location: { path: "" } });
  const batch: EventRow[] = [];
  let failure: unknown;
  // A doubled event can't be stored, but the verification has the better words for it.
  const flush = (): Promise<void> =>
    log.store.insert(batch.splice(0)).catch((error: unknown) => {
      failure ??= error;
    });
  try {
    const { ok, faults, partial } = await verifyExport(lines, {}, async (row, blobs) => {
      await log.store.keepBlobs(row.stream, blobs);
      if (batch.push(row) === rowsInBatch) await flush();
    });
    if (!ok) throw new Error(`The export is not whole: ${faults[0]}.`);
    await flush();
    if (failure) throw failure;
    return { log, isPartial: partial ?? false };
  } catch (error) {
    await log.close();
    throw error;
  }
}
