/** A map that drops the entry that was written longest ago once it is full. */
export class Recent<Key, Value> extends Map<Key, Value> {
  readonly #capacity: number;

  constructor(capacity: number, entries: Iterable<readonly [Key, Value]> = []) {
    super();
    this.#capacity = capacity;
    for (const [key, value] of entries) super.set(key, value);
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    if (this.size >= this.#capacity) {
      // A tenth at a time: finding the first entry again after each deletion is slow.
      const oldest = [...this.keys()].slice(0, Math.ceil(this.#capacity / 10));
      for (const stale of oldest) this.delete(stale);
    }
    return super.set(key, value);
  }
}
