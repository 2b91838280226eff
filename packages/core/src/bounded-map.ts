/** A map that drops the entry written longest ago when it is full. Its order survives a snapshot. */
export class BoundedMap<Value> extends Map<string, Value> {
  readonly #capacity: number;

  constructor(capacity: number, entries: readonly [string, Value][] = []) {
    super();
    this.#capacity = capacity;
    for (const [key, value] of entries) this.set(key, value);
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    if (this.size >= this.#capacity) this.delete(this.keys().next().value ?? "");
    return super.set(key, value);
  }

  // The inherited ones would insert past `set`, and so past the bound.
  override getOrInsert(key: string, value: Value): Value {
    return this.getOrInsertComputed(key, () => value);
  }

  override getOrInsertComputed(key: string, compute: (key: string) => Value): Value {
    if (!this.has(key)) this.set(key, compute(key));
    return this.get(key) as Value;
  }

  deleteWhere(isStale: (value: Value) => boolean): void {
    for (const [key, value] of this) if (isStale(value)) this.delete(key);
  }
}
