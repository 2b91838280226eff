import type { Term } from "./features.ts";
import { Recent } from "./recent.ts";
import type { Traits, Word } from "./traits.ts";

export type PrecedentState = Record<"approved" | "variety" | "known", [string, number][]>;

const mostEntries = 10_000;
/** After this many different words were approved in one place, it is taken to hold names that come and go. */
const openAfter = 5;
/** Stands for a name that nobody has seen, in a place where names come and go. */
const newName = "a new name";

/** Which words have been approved in which kind of action. However sure the model is, it allows nothing beyond them. */
export class Precedents {
  /** When each kind was last approved with each word or mark. */
  readonly #approved: Recent<string, number>;
  /** How many different words were approved in each slot of each kind. */
  readonly #variety: Recent<string, number>;
  /** When each word was last in an answer. */
  readonly #known: Recent<string, number>;

  constructor(state?: PrecedentState) {
    this.#approved = new Recent(mostEntries, state?.approved);
    this.#variety = new Recent(mostEntries, state?.variety);
    this.#known = new Recent(mostEntries, state?.known);
  }

  state(): PrecedentState {
    return { approved: [...this.#approved], variety: [...this.#variety], known: [...this.#known] };
  }

  note({ kind, words, marks }: Traits, approved: boolean, at: number): void {
    for (const { text } of words) this.#known.set(text, at);
    if (!approved) return;
    for (const mark of marks) this.#approved.set(`${kind}!${mark}`, at);
    for (const word of words) {
      const key = `${kind} ${word.text}`;
      this.#variety.set(`${kind} ${word.slot}`, this.#varietyAt(kind, word) + (this.#approved.has(key) ? 0 : 1));
      this.#approved.set(key, at);
    }
  }

  /** The action's words for the kernel, with fresh branch names, pod suffixes and the like made alike. */
  termsOf({ kind, words }: Traits): Term[] {
    return words.map((word) => {
      const variety = this.#varietyAt(kind, word);
      const text = variety >= openAfter && !this.#known.has(word.text) ? newName : word.text;
      return [text, 1 / Math.sqrt(word.among), variety];
    });
  }

  /** A sentence that names what nobody has approved since `since`, if there is such a thing. */
  unapproved({ kind, words, marks }: Traits, since: number): string | undefined {
    const lacks = (key: string): boolean => (this.#approved.get(key) ?? Number.NEGATIVE_INFINITY) < since;
    const mark = marks.find((mark) => lacks(`${kind}!${mark}`));
    if (mark) return `Nobody has lately approved this kind of action when it is marked "${mark}".`;
    const word = words.find((word) => lacks(`${kind} ${word.text}`) && this.#varietyAt(kind, word) < openAfter);
    return word && `Nobody has lately approved this kind of action with "${word.text}".`;
  }

  /** Whether every word has been in some answer. */
  areKnown({ words }: Traits): boolean {
    return words.every(({ text }) => this.#known.has(text));
  }

  #varietyAt(kind: string, { slot }: Word): number {
    return this.#variety.get(`${kind} ${slot}`) ?? 0;
  }
}
