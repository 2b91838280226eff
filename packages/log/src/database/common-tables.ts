import { randomBytes } from "node:crypto";

/** The tables of the first migration, given how a dialect spells a counting primary key. */
export function commonTables(countingKey: string): string[] {
  return [
    `create table qualm_events (
      position ${countingKey},
      stream text not null,
      version integer not null,
      type text not null,
      schema integer not null,
      at bigint not null,
      body text not null,
      sealed text,
      hash text not null,
      unique (stream, version)
    )`,
    "create index qualm_events_by_type on qualm_events (type, position)",
    "create table qualm_heads (stream text primary key, version integer not null, type text not null)",
    "create table qualm_blobs (hash text primary key, value text not null)",
    "create table qualm_snapshots (name text primary key, position bigint not null, state text not null)",
    "create table qualm_identity (id text not null)",
    `insert into qualm_identity values ('${randomBytes(6).toString("hex")}')`,
  ];
}
