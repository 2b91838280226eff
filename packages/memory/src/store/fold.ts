import type { EventType, Memory, TimedEvent } from "@qualm/core";
import type { Database } from "./database.ts";
import { addOrigins, quarantine, quarantinedSources, release } from "./lineage.ts";
import { spaceOf, underAgent } from "./search.ts";
import { termsOf } from "./terms.ts";

export const storeEventTypes: EventType[] = [
  "memory.stored",
  "memory.reviewed",
  "memory.forgotten",
  "memory.quarantined",
  "memory.released",
  "drift.alerted",
  "scar.formed",
];

export function fold(database: Database, events: readonly TimedEvent[]): void {
  let quarantined = quarantinedSources(database);
  for (const { type, data, at } of events) {
    if (type === "memory.stored") add(database, data, at, quarantined);
    else if (type === "memory.forgotten") forget(database, data.id);
    else if (type === "memory.reviewed") {
      database.run("update memories set review = ? where id = ?", JSON.stringify(data), data.id);
    } else if (type === "memory.quarantined" || type === "memory.released") {
      (type === "memory.released" ? release : quarantine)(database, data.source);
      quarantined = quarantinedSources(database);
    } else if (type === "drift.alerted" && data.run) {
      database.run(
        "insert into troubles (run, alerts) values (?, 1) on conflict do update set alerts = alerts + 1",
        data.run,
      );
    } else if (type === "scar.formed" && data.cause === "harmed") {
      database.run(
        "insert into troubles (run, harm) values (?1, ?2) on conflict do update set harm = ?2",
        data.run,
        data.story,
      );
    }
  }
}

/** Whether the run has left a memory, even one that is now forgotten. */
export function isKnown(database: Database, id: string): boolean {
  return database.all("select 1 from origins where source = 'run:' || ?1 and id = ?1", id).length > 0;
}

function add(database: Database, { embedding, ...memory }: Memory, at: number, quarantined: readonly string[]): void {
  const { id, agent, goal, text, sources } = memory;
  if (isKnown(database, id)) return;
  const terms = termsOf(`${goal} ${text}`).join(" ");
  const sql = "insert into memories (id, agent, at, terms, body) values (?, ?, ?, ?, ?)";
  const number = Number(database.run(sql, id, agent, at, terms, JSON.stringify(memory)).lastInsertRowid);
  database.run("insert into words (rowid, terms) values (?, ?)", number, indexed(agent, terms));
  if (embedding) {
    const vector = Float32Array.from(embedding.vector);
    database.run("insert into vectors values (?, ?, ?, ?)", number, spaceOf(embedding), agent, vector);
  }
  addOrigins(database, id, [`run:${id}`, `agent:${agent}`, ...sources], quarantined);
}

/** Its origins stay, so that what derives from it can still be traced. */
function forget(database: Database, id: string): void {
  const sql = "delete from memories where id = ? returning number, agent, terms";
  for (const { number, agent, terms } of database.all<{ number: number; agent: string; terms: string }>(sql, id)) {
    database.run("insert into words (words, rowid, terms) values ('delete', ?, ?)", number, indexed(agent, terms));
    database.run("delete from vectors where number = ?", number);
  }
}

function indexed(agent: string, terms: string): string {
  return `${terms} ${underAgent(agent, terms.split(" ")).join(" ")}`;
}
