import { randomBytes } from "node:crypto";

/** The tables of the first migration, given how a dialect spells a counting primary key and text that sorts by its bytes. */
export function commonTables(countingKey: string, plainText: string): string[] {
  return [
    `create table qualm_events (
      position ${countingKey},
      stream ${plainText} not null,
      version integer not null,
      type text not null,
      schema integer not null,
      at bigint not null,
      body text not null,
      sealed text,
      erased text,
      hash text not null,
      unique (stream, version)
    )`,
    "create index qualm_events_by_type on qualm_events (type, position)",
    `create table qualm_heads (stream ${plainText} primary key, version integer not null, type text not null)`,
    "create table qualm_blobs (stream text not null, hash text not null, value text not null, primary key (stream, hash))",
    "create table qualm_snapshots (name text primary key, position bigint not null, state text not null)",
    "create table qualm_identity (id text not null)",
    `insert into qualm_identity values ('${randomBytes(6).toString("hex")}')`,
  ];
}
