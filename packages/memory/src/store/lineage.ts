import { isWithin } from "@qualm/core";
import type { Database } from "./database.ts";

/** Whether a memory with the source `origin` may have been shaped by `source`. A whole folder's origin ends in `/*`. */
function stemsFrom(origin: string, source: string): boolean {
  return isWithin(origin, source) || (origin.endsWith("/*") && isWithin(source, origin.slice(0, -1)));
}

/** The memories that come from a source, and all that derive from those, even through one that is forgotten. */
export function descendantsOf(database: Database, source: string): string[] {
  const below = source.endsWith("/") ? source : `${source}/`;
  const above = [...source.matchAll(/\//g)].map(({ index }) => `${source.slice(0, index)}/*`);
  const rows = database.all<{ id: string }>(
    `with recursive found (id) as (
      select id from origins where source in (select value from json_each(?)) or (source >= ? and source < ?)
      union select origins.id from found join origins on origins.source = 'run:' || found.id
    ) select id from found`,
    JSON.stringify([source, ...above]),
    below,
    // "0" is the character after "/".
    `${below.slice(0, -1)}0`,
  );
  return rows.map(({ id }) => id);
}

export function quarantine(database: Database, source: string): void {
  database.run("insert or ignore into quarantines values (?)", source);
  const ids = JSON.stringify(descendantsOf(database, source));
  database.run("insert or ignore into withheld select value, ? from json_each(?)", source, ids);
}

export function release(database: Database, source: string): void {
  database.run("delete from quarantines where source = ?", source);
  database.run("delete from withheld where source = ?", source);
}

export function quarantinedSources(database: Database): string[] {
  return database.all<{ source: string }>("select source from quarantines").map(({ source }) => source);
}

/** Records a new memory's sources. A quarantine holds for what comes later, too. */
export function addOrigins(database: Database, id: string, origins: string[], quarantined: readonly string[]): void {
  const listed = JSON.stringify(origins);
  database.run("insert or ignore into origins select value, ? from json_each(?)", id, listed);
  if (quarantined.length === 0) return;
  for (const source of quarantined.filter((each) => origins.some((origin) => stemsFrom(origin, each)))) {
    database.run("insert or ignore into withheld values (?, ?)", id, source);
  }
  database.run(
    `insert or ignore into withheld select ?, source from withheld
    where id in (select substr(value, 5) from json_each(?) where value like 'run:%')`,
    id,
    listed,
  );
}
