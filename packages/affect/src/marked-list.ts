import type { Mark } from "@qualm/core";

/** One part of a path, with the entries that have a mark on it or below it. */
interface Place<Entry> {
  on: Set<Entry>;
  onOrBelow: Set<Entry>;
  children: Map<string, Place<Entry>>;
}

function emptyPlace<Entry>(): Place<Entry> {
  return { on: new Set(), onOrBelow: new Set(), children: new Map() };
}

/** Two marks have nothing in common unless a path of one begins with a path of the other. */
function pathsOf({ code, resource, relative }: Mark): string[][] {
  if (code) return [["code", code]];
  const paths = relative === undefined ? [resource] : [resource, `workspace/${relative}`];
  return paths.map((path) => path.split("/").filter(Boolean));
}

/** A command that decides once is done sooner than the index could be built. */
const searchesBeforeIndexing = 20;

/** A list with an index on its marks, so that a change is held against the few entries that might resemble it. */
export class MarkedList<Entry extends { marks: readonly Mark[] }> {
  readonly #root = emptyPlace<Entry>();
  #entries: Entry[];
  /** The entries that the index holds, each with its place in the list. */
  #ranks = new Map<Entry, number>();
  #isStale = true;
  #searches = 0;

  constructor(entries: Entry[] = []) {
    this.#entries = entries;
  }

  get all(): Entry[] {
    return this.#entries;
  }

  replace(entries: Entry[]): void {
    const old = this.#entries;
    this.#isStale ||= entries.length !== old.length || entries.some((entry, rank) => entry !== old[rank]);
    this.#entries = entries;
  }

  /** Every entry with any similarity to the marks, and perhaps more, in the list's order. */
  near(marks: readonly Mark[]): Entry[] {
    if (this.#entries.length === 0 || ++this.#searches <= searchesBeforeIndexing) return this.#entries;
    if (this.#isStale) this.#catchUp();
    const found: Entry[] = [];
    for (const mark of marks) {
      for (const path of pathsOf(mark)) {
        let place: Place<Entry> | undefined = this.#root;
        for (let depth = 0; place; place = place.children.get(path[depth++] ?? "")) {
          for (const entry of depth < path.length ? place.on : place.onOrBelow) found.push(entry);
        }
      }
      // Many changes at once can find more than there is.
      if (found.length > this.#entries.length) return this.#entries;
    }
    const rankOf = (entry: Entry): number => this.#ranks.get(entry) ?? 0;
    return found.length < 2 ? found : [...new Set(found)].sort((a, b) => rankOf(a) - rankOf(b));
  }

  /** Only the entries that have come or gone are indexed anew. */
  #catchUp(): void {
    const ranks = new Map<Entry, number>();
    for (const entry of this.#entries) {
      if (!this.#ranks.delete(entry)) this.#index(entry);
      ranks.set(entry, ranks.size);
    }
    for (const gone of this.#ranks.keys()) this.#unindex(gone);
    this.#ranks = ranks;
    this.#isStale = false;
  }

  #index(entry: Entry): void {
    for (const path of entry.marks.flatMap(pathsOf)) {
      let place = this.#root;
      for (const part of path) {
        place.onOrBelow.add(entry);
        const child = place.children.get(part) ?? emptyPlace();
        place.children.set(part, child);
        place = child;
      }
      place.onOrBelow.add(entry);
      place.on.add(entry);
    }
  }

  #unindex(entry: Entry): void {
    for (const path of entry.marks.flatMap(pathsOf)) {
      let place: Place<Entry> | undefined = this.#root;
      for (let depth = 0; place; depth++) {
        place.on.delete(entry);
        place.onOrBelow.delete(entry);
        const part = path[depth] ?? "";
        const child: Place<Entry> | undefined = place.children.get(part);
        if (child?.onOrBelow.size === 1 && child.onOrBelow.has(entry)) place.children.delete(part);
        place = child;
      }
    }
  }
}
