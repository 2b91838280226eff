import type { Memory, TimedEvent } from "@qualm/core";
import type { Found } from "../recall.ts";
import type { Kept } from "../standing.ts";
import { Database } from "./database.ts";
import { fold, isKnown } from "./fold.ts";
import { descendantsOf, quarantinedSources } from "./lineage.ts";
import { type Query, search } from "./search.ts";

export { storeEventTypes } from "./fold.ts";

interface Row {
  number: number;
  at: number;
  body: string;
  review: string | null;
  quarantines: string;
  alerts: number;
  harm: string | null;
}

const pageSize = 500;
const mostTrajectories = 100;

// A memory is its own origin, so the count of alerts takes in its own run's.
const selectRows = `select number, at, body, review,
  (select json_group_array(source) from withheld where withheld.id = memories.id) as quarantines,
  (select total(alerts) from origins join troubles on run = origins.id where source = 'run:' || memories.id) as alerts,
  (select harm from troubles where run = memories.id) as harm
  from memories`;

/** The memories in the log, indexed in a file that processes share, so that none has to load them. */
export class MemoryStore {
  readonly #database: Database;

  constructor(path: string) {
    this.#database = new Database(path);
  }

  /** How far into the log the index reaches. */
  get position(): number {
    return this.#database.all<{ position: number }>("select position from progress")[0]?.position ?? 0;
  }

  /** Takes the log's next events. Those that another process has taken meanwhile are left out. */
  apply(events: readonly (TimedEvent & { position: number })[]): void {
    if (events.length === 0) return;
    this.#database.transact(() => {
      const reached = this.position;
      fold(
        this.#database,
        events.filter(({ position }) => position > reached),
      );
      this.#database.run(
        "insert or replace into progress values (1, ?)",
        Math.max(reached, events.at(-1)?.position ?? 0),
      );
    });
  }

  search(query: Query): Found[] {
    const relevance = search(this.#database, query);
    const rows = this.#rows("where number in (select value from json_each(?))", JSON.stringify([...relevance.keys()]));
    return rows.map((row) => ({ ...keptFrom(row), relevance: relevance.get(row.number) ?? 0 }));
  }

  get(id: string): Kept | undefined {
    return this.#rows("where id = ?", id).map(keptFrom)[0];
  }

  hasReflectedOn(run: string): boolean {
    return isKnown(this.#database, run);
  }

  /** Newest first. */
  *all(): Generator<Kept> {
    for (let before = Number.MAX_SAFE_INTEGER; before > 0;) {
      const page = this.#rows(`where number < ? order by number desc limit ${pageSize}`, before);
      yield* page.map(keptFrom);
      before = page[pageSize - 1]?.number ?? 0;
    }
  }

  /** The ids of the memories that stem from a source, at any remove. */
  trace(source: string): string[] {
    return descendantsOf(this.#database, source);
  }

  quarantinedSources(): string[] {
    return quarantinedSources(this.#database);
  }

  /** Which tools and sources worked in an agent's latest runs. */
  trajectories(agent: string): Memory["trajectory"][] {
    const rows = this.#database.all<{ trajectory: string }>(
      `select body -> 'trajectory' as trajectory from memories
      where agent = ? and id not in (select id from withheld) order by number desc limit ${mostTrajectories}`,
      agent,
    );
    return rows.map(({ trajectory }) => JSON.parse(trajectory));
  }

  close(): void {
    this.#database.close();
  }

  #rows(clause: string, value: string | number): Row[] {
    return this.#database.all<Row>(`${selectRows} ${clause}`, value);
  }
}

function keptFrom({ at, body, review, quarantines, alerts, harm }: Row): Kept {
  const later = { review: review ? JSON.parse(review) : undefined, harm: harm ?? undefined };
  return { ...JSON.parse(body), at, quarantinedBy: JSON.parse(quarantines), alerts, ...later };
}
