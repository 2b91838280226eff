import type { TableName } from "@qualm/effects";
import type { Catalogue, Facts, Follower } from "../database.ts";
import { type Counter, qualified, quote, type Table, type TableId } from "../table.ts";
import type { Connection } from "./connection.ts";
import { define, tableAndSequences } from "./definition.ts";
import { obstaclesQuery } from "./obstacles.ts";

const followersQuery = `
  SELECT nspname, relname, on_delete, on_update FROM (
    SELECT conrelid, confdeltype::text, confupdtype::text FROM pg_constraint WHERE confrelid = $1::regclass AND contype = 'f'
    UNION SELECT inhrelid, NULL, NULL FROM pg_inherits WHERE inhparent = $1::regclass
  ) AS follower(oid, on_delete, on_update)
  JOIN pg_class USING (oid) JOIN pg_namespace n ON n.oid = relnamespace ORDER BY 1, 2, 3, 4`;

const columnsQuery = `
  SELECT attname, format_type(atttypid, atttypmod), attgenerated <> '',
    EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'p' AND attnum = ANY (conkey))
  FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum`;

/** Only its owner can set a sequence back in a way that rolls back. */
const sequencesQuery = `WITH ${tableAndSequences} SELECT name, attname FROM sequences WHERE pg_has_role(relowner, 'USAGE') ORDER BY 1`;

async function resolve(connection: Connection, { schema, name }: TableName, isNew: boolean): Promise<TableId> {
  const text = `SELECT coalesce((SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass($1)), current_schema)`;
  return { schema: schema ?? (await connection.value(text, isNew ? null : quote(name))) ?? "public", name };
}

async function inspect(connection: Connection, id: TableId): Promise<Facts | undefined> {
  const [obstacles] = await connection.select<(string | null)[]>(obstaclesQuery, qualified(id));
  if (!obstacles) return undefined;
  const found = await connection.select<[string, string, string | null, string]>(followersQuery, qualified(id));
  const followers = found.flatMap(([schema, name, onDelete, onUpdate]): Follower[] => {
    const id = { schema, name };
    if (onDelete === null) {
      return (["insert", "update", "delete", "truncate"] as const).map((does) => ({
        id,
        on: [does],
        does,
        through: "inheritance",
      }));
    }
    const link = { id, through: "a foreign key" } as const;
    // c cascades; n and d set NULL and the default.
    return [
      { ...link, on: /[cnd]/.test(onDelete) ? ["delete"] : [], does: onDelete === "c" ? "delete" : "update" },
      { ...link, on: /[cnd]/.test(onUpdate) ? ["update"] : [], does: "update" },
      { ...link, on: ["truncate"], does: "truncate" },
    ];
  });
  return { followers, rowObstacle: obstacles[0] ?? undefined, rebuildObstacle: obstacles[1] ?? undefined };
}

async function describe(connection: Connection, id: TableId): Promise<Table | null> {
  const all = await connection.select<[string, string, string, string]>(columnsQuery, qualified(id));
  if (all.length === 0 && !(await connection.value("SELECT to_regclass($1)", qualified(id)))) return null;
  const stored = all.filter(([, , isGenerated]) => isGenerated === "f");
  const hasStoredKey = all.every(([, , isGenerated, isKey]) => isGenerated === "f" || isKey === "f");
  const counters: Counter[] = [];
  for (const [name, column] of await connection.select<[string, string]>(sequencesQuery, qualified(id))) {
    const [[next = "", ...state] = []] = await connection.select(
      `SELECT last_value::numeric + is_called::int, last_value, is_called FROM ${name}`,
    );
    counters.push({ name, column, next, state });
  }
  return {
    id,
    columns: stored.map(([name, type]) => ({ name, type })),
    key: stored.flatMap(([, , , isKey], index) => (hasStoredKey && isKey === "t" ? index : [])),
    counters,
  };
}

export function postgresCatalogue(connection: Connection): Catalogue {
  return {
    async isPure({ schema, name }) {
      const text = `SELECT bool_and(provolatile <> 'v') FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace WHERE proname = $1 AND nspname = coalesce($2, nspname)`;
      return (await connection.value(text, name, schema)) === "t";
    },
    resolve: (name, isNew) => resolve(connection, name, isNew),
    inspect: (id) => inspect(connection, id),
    describe: (id) => describe(connection, id),
    define: (id) => define(connection, id),
    orphans: async () => [],
  };
}
