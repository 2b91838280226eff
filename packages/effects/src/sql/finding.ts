import type { Effect } from "@qualm/core";

export type SqlDialect = "postgres" | "sqlite" | "mysql" | "other";

export interface TableName {
  schema?: string;
  name: string;
}

/** The changes that a tool with a connection can normally capture. */
export type TableOperation = "insert" | "update" | "delete" | "truncate" | "create" | "index" | "alter" | "drop";

/** One thing that a statement does. With no `table`, `database` or `file`, it concerns the whole database. */
export interface Finding extends Pick<Effect, "verb" | "harm" | "tags"> {
  note: string;
  table?: TableName;
  /** Another database on the same server. */
  database?: string;
  /** A path that the statement names, as written. */
  file?: string;
  operation?: TableOperation;
  everyRow?: boolean;
  cascades?: boolean;
  /** A function that is not known to be harmless. */
  calls?: TableName;
  /** Changes only what can be rebuilt, or what ends with the session. */
  harmless?: boolean;
}

export interface SqlStatement {
  /** As written, so that what runs is what was read. */
  text: string;
  /** Statements that steer the session and not the data. `begin` and `commit` are the plain forms only. */
  steers?: "begin" | "commit" | "transaction" | "setting";
  findings: Finding[];
}

export function unknown(note: string): Finding {
  return { verb: "unknown", note };
}

/** The default schema is left out, so that both spellings name one resource. */
export function labelOf({ schema, name }: TableName): string {
  return schema === undefined || schema === "public" || schema === "main" ? name : `${schema}.${name}`;
}

export function tableFrom(parts: readonly string[]): TableName {
  return { schema: parts.at(-2), name: parts.at(-1) ?? "" };
}
