import type { Json, JsonObject } from "@qualm/core";
import type { TableName } from "@qualm/effects";
import type { Allowance, Size } from "./limits.ts";
import type { Counter, Definition, Row, Table, TableId } from "./table.ts";

export type Purpose = "step" | "undo";

export type Result = { rows: JsonObject[]; rowCount: number; truncated?: boolean };

/** Another table that a change spreads to, and the changes that set it off. */
export interface Follower {
  id: TableId;
  on: ("insert" | "update" | "delete" | "truncate" | "drop")[];
  /** What then happens to the follower's own rows. */
  does: "insert" | "update" | "delete" | "truncate" | "drop";
  through: "a foreign key" | "a trigger" | "inheritance";
}

export interface Facts {
  followers: Follower[];
  /** Why its rows can't be put back exactly, as a clause: "has a trigger". */
  rowObstacle?: string;
  /** Why it can't be built again exactly. */
  rebuildObstacle?: string;
}

/** Rows of one table to take out and to put in. */
export interface Edit {
  table: Table;
  removed: Row[];
  added: Row[];
}

export interface Lock {
  id: TableId;
  /** Keeps other writers out. Otherwise it only keeps the structure still. */
  isExclusive: boolean;
}

/** What capture and undo need of a dialect. */
export interface Database extends AsyncDisposable {
  /** Runs one of the caller's statements. */
  execute(text: string, params?: Json[]): Promise<Result>;
  /** Runs one of Qualm's own. */
  run(text: string): Promise<unknown>;
  forbidWrites(): Promise<void>;
  /** Whether the database itself promises that no function of this name changes anything. */
  isPure(name: TableName): Promise<boolean>;

  begin(locks: Lock[], purpose: Purpose): Promise<void>;
  /** Whether another transaction got in the way, so that trying again may work. */
  isContention(error: unknown): boolean;
  /** Whether the database itself refused, as opposed to the connection failing. */
  isRefusal(error: unknown): boolean;
  /** A name by which the open transaction's fate can be looked up later. */
  transactionName(): Promise<string>;
  fateOf(transaction: string): Promise<"committed" | "aborted" | "in progress" | undefined>;
  /** A running count of the rows that this connection has changed. */
  countChanges(): Promise<number>;

  resolve(name: TableName, isNew: boolean): Promise<TableId>;
  /** Undefined if there is no such table. */
  inspect(id: TableId): Promise<Facts | undefined>;
  describe(id: TableId): Promise<Table | null>;
  define(id: TableId): Promise<Definition>;
  /** The size of the table's first rows. */
  measure(table: Table, mostRows: number): Promise<Size>;

  /** Whether `watch` would see all that this query changes. */
  canWatch(query: string): Promise<boolean>;
  /** Starts to follow changes to rows. The function that it returns lists them; a row on both sides is no change. */
  watch(tables: Table[], allowance: Allowance): Promise<() => Promise<Edit[]>>;
  /** All rows, or at least those that share an identity with one of `like`. */
  read(table: Table, allowance: Allowance, like?: Row[]): Promise<Row[]>;
  /** Sets off no trigger. Every row that shares an identity with a removed one goes. */
  write(edits: Edit[]): Promise<void>;
  setCounter(name: string, state: Counter["state"]): Promise<void>;
  /** The largest value in the counter's column. */
  highest(table: Table, counter: Counter): Promise<bigint | undefined>;
  /** Rows in or pointing at these tables whose foreign key leads nowhere, where the database lets that happen. */
  orphans(ids: TableId[]): Promise<string[]>;
}

export type Session = Pick<
  Database,
  "execute" | "run" | "forbidWrites" | "begin" | "isContention" | "isRefusal" | "transactionName" | "fateOf"
> &
  AsyncDisposable;
export type Catalogue = Pick<Database, "isPure" | "resolve" | "inspect" | "describe" | "define" | "orphans">;
export type Rows = Pick<Database, "measure" | "read" | "write" | "setCounter" | "highest">;
export type Watcher = Pick<Database, "canWatch" | "watch" | "countChanges">;
