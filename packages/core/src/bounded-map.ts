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

  deleteWhere(isStale: (value: Value) => boolean): void {
    for (const [key, value] of this) if (isStale(value)) this.delete(key);
  }
}
