export type SqliteFault = "busy" | "disk" | "duplicate";

/** SQLite's BUSY, IOERR, FULL and CONSTRAINT_UNIQUE. An extended code has its family in the low byte. */
const faults: Record<number, SqliteFault> = { 5: "busy", 10: "disk", 13: "disk", 2067: "duplicate" };

/** The kind of a SQLite error, where a caller can do something about it. */
export function sqliteFaultOf(error: unknown): SqliteFault | undefined {
  const { errcode = 0 } = error as { errcode?: number };
  return faults[errcode] ?? faults[errcode & 0xff];
}
