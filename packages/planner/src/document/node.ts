import type { JsonPath } from "@qualm/core";

/** A document as it was spelled. What a bare word means is settled later, by what the schema expects there. */
export type Node = Scalar | List | Mapping;

export interface Scalar {
  kind: "scalar";
  offset: number;
  text: string;
  /** `bare` is unquoted YAML, which may be text. `literal` is a JSON number, boolean or null. */
  style: "text" | "bare" | "literal";
}

export interface List {
  kind: "list";
  offset: number;
  items: Node[];
}

export interface Mapping {
  kind: "mapping";
  offset: number;
  entries: Entry[];
}

export interface Entry {
  key: string;
  offset: number;
  value: Node;
}

/** The form that all spellings of a name share: `quotaMegabytes`, `quota_megabytes`, `Quota-Megabytes`. */
function looseName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/(?<=\w)[-_ ](?=\w)/g, "");
}

/** The known name that `written` stands for, or else `written` itself. */
export function knownSpelling(written: string, known: ReadonlySet<string>): string {
  if (known.size === 0 || known.has(written)) return written;
  const loose = looseName(written);
  const [match, rival] = [...known].filter((name) => looseName(name) === loose);
  return rival === undefined ? (match ?? written) : written;
}

export function entryNamed({ entries }: Mapping, name: string): Entry | undefined {
  return entries.find(({ key }) => key === name) ?? entries.find(({ key }) => looseName(key) === looseName(name));
}

/** Where the value at `path` is written or, if it is missing, the nearest thing round it. */
export function offsetOf(node: Node, [first, ...rest]: JsonPath, offset = node.offset): number {
  if (first === undefined || node.kind === "scalar") return offset;
  if (node.kind === "list") {
    const item = node.items[Number(first)];
    return item ? offsetOf(item, rest) : offset;
  }
  const entry = entryNamed(node, `${first}`);
  return entry ? offsetOf(entry.value, rest, entry.offset) : offset;
}
