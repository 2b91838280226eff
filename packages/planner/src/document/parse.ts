import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { quote } from "./fault.ts";
import { mostDocumentBytes, mostValues } from "./limits.ts";
import type { Entry, Node, Scalar } from "./node.ts";
import { eventsOf, jsonFault, SyntaxFault } from "./syntax.ts";

/** The one document in a text. JSON is YAML with stricter scalars, so one parser gives positions for both. */
export function parseDocument(text: string, isJson: boolean): Node {
  const [first, second] = new TreeBuilder(text, isJson).documents().filter((node) => !isBlank(node));
  if (!first) throw new SyntaxFault(0, "the file is empty, or holds only comments");
  if (second) throw new SyntaxFault(second.offset, "a second document starts here; keep one document in a file");
  return first;
}

function isBlank(node: Node): boolean {
  return node.kind === "scalar" && node.text === "";
}

class TreeBuilder {
  readonly #text: string;
  readonly #isJson: boolean;
  readonly #events: Event[];
  readonly #anchors = new Map<string, { node: Node; values: number; characters: number }>();
  #next = 0;
  #offset = 0;
  #values = 0;
  #characters = 0;

  constructor(text: string, isJson: boolean) {
    this.#text = text;
    this.#isJson = isJson;
    this.#events = eventsOf(text, isJson);
  }

  documents(): Node[] {
    const documents: Node[] = [];
    while (this.#events[this.#next++]) documents.push(...this.#children());
    return documents;
  }

  #children(): Node[] {
    const children: Node[] = [];
    for (let child = this.#node(); child; child = this.#node()) children.push(child);
    return children;
  }

  /** The next node, or nothing at the end of a collection. */
  #node(): Node | undefined {
    const event = this.#events[this.#next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined;
    const anchor = event.anchorStart < 0 ? undefined : this.#text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return this.#alias(anchor ?? "", event.anchorStart);
    const tag = event.tagStart < 0 ? undefined : this.#text.slice(event.tagStart, event.tagEnd);
    if (tag && tag !== "!!str") {
      throw new SyntaxFault(
        event.tagStart,
        `YAML reads ${quote(tag)} as a tag; put quotes round text that starts with !`,
      );
    }
    const values = this.#values;
    const characters = this.#characters;
    let node: Node;
    if (event.type === EVENT_ID.SCALAR) node = this.#scalar(event, tag !== undefined);
    else if (event.type === EVENT_ID.SEQUENCE) node = { kind: "list", offset: event.start, items: this.#children() };
    else node = { kind: "mapping", offset: event.start, entries: entriesOf(this.#children()) };
    this.#count(1, node.kind === "scalar" ? node.text.length : 0, node.offset);
    if (anchor) {
      this.#anchors.set(anchor, { node, values: this.#values - values, characters: this.#characters - characters });
    }
    return node;
  }

  #scalar(event: ScalarEvent, isTaggedText: boolean): Scalar {
    // A blank value has no place of its own, so it takes that of the key before it.
    if (event.valueStart >= 0) this.#offset = event.valueStart;
    const offset = this.#offset;
    const text = getScalarValue(this.#text, event);
    const isBare = event.style === SCALAR_STYLE.PLAIN && !isTaggedText;
    if (!this.#isJson) return { kind: "scalar", offset, text, style: isBare ? "bare" : "text" };
    const fault = jsonFault(this.#text.slice(event.valueStart, event.valueEnd), event.style);
    if (fault) throw new SyntaxFault(offset, `not valid JSON: ${fault}`);
    return { kind: "scalar", offset, text, style: isBare ? "literal" : "text" };
  }

  #alias(name: string, offset: number): Node {
    const anchored = this.#anchors.get(name);
    if (!anchored) {
      const fix = "define it before this, or put quotes round text that starts with *";
      throw new SyntaxFault(offset, `there is no anchor ${quote(`&${name}`)}; ${fix}`);
    }
    this.#count(anchored.values, anchored.characters, offset);
    return anchored.node;
  }

  #count(values: number, characters: number, offset: number): void {
    this.#values += values;
    this.#characters += characters;
    if (this.#values <= mostValues && this.#characters <= mostDocumentBytes) return;
    const limits = `${mostValues} values or ${mostDocumentBytes} characters`;
    throw new SyntaxFault(offset, `the file passes the limit of ${limits}, with any aliases expanded`);
  }
}

/** Pairs up keys and values, with `<<` merged in: a mapping's own keys win, then the first merged. */
function entriesOf(children: readonly Node[]): Entry[] {
  const entries = new Map<string, Entry>();
  const merged: Node[] = [];
  for (let index = 0; index < children.length; index += 2) {
    const [key, value] = [children[index], children[index + 1]] as [Node, Node];
    if (key.kind !== "scalar") throw new SyntaxFault(key.offset, "put quotes round text that starts with { or [");
    if (entries.has(key.text)) {
      throw new SyntaxFault(
        key.offset,
        `the key ${quote(key.text)} appears twice; keep one, or start a new item with -`,
      );
    }
    if (key.text === "<<" && key.style === "bare") merged.push(value);
    else entries.set(key.text, { key: key.text, offset: key.offset, value });
  }
  for (const source of merged.flatMap((value) => (value.kind === "list" ? value.items : [value]))) {
    if (source.kind !== "mapping") throw new SyntaxFault(source.offset, "<< merges only mappings");
    for (const entry of source.entries) if (!entries.has(entry.key)) entries.set(entry.key, entry);
  }
  return [...entries.values()];
}
