import pg from "pg";
import type { Allowance } from "../limits.ts";
import type { Row } from "../table.ts";
import type { PostgresTarget } from "../target.ts";

const connectTimeoutMs = 10_000;

/** Every value stays the text that the server sent, which is the one form that loses nothing. */
const asText = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

async function openClient({ url, password }: PostgresTarget): Promise<pg.Client> {
  const client = new pg.Client({
    connectionString: url,
    connectionTimeoutMillis: connectTimeoutMs,
    application_name: "qualm",
    types: asText,
  });
  // Null, so that the driver does not send this process's PGPASSWORD to whichever host is named.
  Object.assign(client, { password: password ?? null });
  // A broken connection also fails the query that is waiting on it.
  client.on("error", () => undefined);
  await client.connect();
  return client;
}

export class Connection {
  readonly #client: pg.Client;
  readonly #signal: AbortSignal | undefined;
  readonly #onAbort: () => void;
  #stopping: Promise<void> | undefined;

  private constructor(client: pg.Client, target: PostgresTarget, backend: string, signal: AbortSignal | undefined) {
    this.#client = client;
    this.#signal = signal;
    this.#onAbort = () => {
      this.#stopping = this.#stop(target, backend);
    };
    signal?.addEventListener("abort", this.#onAbort);
  }

  static async open(target: PostgresTarget, signal: AbortSignal | undefined): Promise<Connection> {
    signal?.throwIfAborted();
    const client = await openClient(target);
    // The server must end a string where the analyser did.
    const { rows } = await client.query(
      "SELECT pg_backend_pid() AS backend, set_config('standard_conforming_strings', 'on', false)",
    );
    return new Connection(client, target, rows[0].backend, signal);
  }

  /** Hanging up is not enough: the server would finish the statement, and commit it. */
  async #stop(target: PostgresTarget, backend: string): Promise<void> {
    const other = await openClient(target).catch(() => undefined);
    await other?.query("SELECT pg_cancel_backend($1)", [backend]).catch(() => undefined);
    await Promise.all([other?.end(), this.#client.end()]);
  }

  /** Runs exactly one statement, and keeps none of its rows. */
  stream(text: string, values: unknown[], onRow: (row: Row) => void): Promise<pg.ResultBuilder> {
    return new Promise((resolve, reject) => {
      this.#signal?.throwIfAborted();
      const query = new pg.Query({ text, values, rowMode: "array", queryMode: "extended" } as pg.QueryArrayConfig);
      this.#client.query(query.on("row", onRow).on("end", resolve).on("error", reject));
    });
  }

  async select<Values extends Row = string[]>(text: string, ...values: unknown[]): Promise<Values[]> {
    const rows: Values[] = [];
    await this.stream(text, values, (row) => rows.push(row as Values));
    return rows;
  }

  async value(text: string, ...values: unknown[]): Promise<string | undefined> {
    return (await this.select<Row>(text, ...values))[0]?.[0] ?? undefined;
  }

  async selectWithin(allowance: Allowance, text: string, ...values: unknown[]): Promise<Row[]> {
    const rows: Row[] = [];
    const { rowCount } = await this.stream(text, values, (row) => allowance.admits(row) && rows.push(row));
    if ((rowCount ?? 0) > rows.length) throw allowance.exceeded();
    return rows;
  }

  async close(): Promise<void> {
    this.#signal?.removeEventListener("abort", this.#onAbort);
    await (this.#stopping ?? this.#client.end());
  }
}
