import {
  DatabaseSync,
  type StatementResultingChanges,
  type StatementSync,
  type SQLInputValue as Value,
} from "node:sqlite";

const busyTimeoutMs = 60_000;

// Every row follows from the log, so the file can be deleted, and needs no sync.
const schema = `
  pragma synchronous = normal;
  pragma temp_store = memory;
  create table if not exists progress (id integer primary key, position integer not null);
  create table if not exists memories (
    number integer primary key autoincrement, id text not null unique, agent text not null, at integer not null,
    terms text not null, body text not null, review text
  );
  create index if not exists memories_by_agent on memories (agent);
  create virtual table if not exists words using fts5 (terms, content = '', tokenize = 'ascii', detail = none);
  create table if not exists vectors (number integer primary key, model text not null, agent text not null, vector blob);
  create table if not exists origins (source text, id text, primary key (source, id)) without rowid;
  create table if not exists quarantines (source text primary key);
  create table if not exists withheld (id text, source text, primary key (id, source)) without rowid;
  create table if not exists troubles (run text primary key, alerts integer not null default 0, harm text);
`;

/** The index's SQLite file, with each statement prepared once. */
export class Database {
  readonly #connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string) {
    this.#connection = new DatabaseSync(path, { timeout: busyTimeoutMs });
    this.#connection.exec(schema);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  run(sql: string, ...values: Value[]): StatementResultingChanges {
    return this.#prepare(sql).run(...values);
  }

  /** No other process writes meanwhile. */
  transact(work: () => void): void {
    this.#connection.exec("begin immediate");
    try {
      work();
      this.#connection.exec("commit");
    } finally {
      if (this.#connection.isTransaction) this.#connection.exec("rollback");
    }
  }

  close(): void {
    this.#connection.close();
  }

  #prepare(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.#connection.prepare(sql));
  }
}
