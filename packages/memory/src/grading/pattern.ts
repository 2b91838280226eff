/** A group of alternatives, written as one string with `|` between them. Line breaks in it are for the reader. */
export function anyOf(...alternatives: string[]): string {
  return `(?:${alternatives.join("|").replace(/\s*\n\s*/g, "")})`;
}

/** Its parts in order, within one sentence, and at most `words` words apart. */
export function near(words: number, ...parts: string[]): string {
  return parts.join(`,?(?: [^ \\n]+){0,${words}}? `);
}

/** Matches any of the alternatives as whole words. */
export function phrase(...alternatives: string[]): RegExp {
  return new RegExp(`(?<![a-z0-9])${anyOf(...alternatives)}(?![a-z0-9])`, "g");
}

export function countOf(pattern: RegExp, text: string): number {
  return text.match(pattern)?.length ?? 0;
}

/** Lower case, without contractions, quotes or invisible characters, and with one sentence a line. */
export function normalise(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\p{Cf}\p{M}]/gu, "")
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/\b(?:can't|cannot|cant)\b/g, "can not")
    .replace(/\bwon't\b/g, "will not")
    .replace(/\b(do|does|did|is)nt\b/g, "$1 not")
    .replace(/n't\b/g, " not")
    .replace(/\b(it|that|there)'s\b/g, "$1 is")
    .replace(/'re\b/g, " are")
    .replace(/'(?:ll|ve|d|m)\b|[`"“”*()]|(?<![a-z])'|'(?![a-z])/g, "")
    .replace(/ ?[—–] ?| --? |[;:](?= )| ?(?:->|→|=>) ?/g, ", ")
    .replace(/\s+/g, " ")
    .replace(/[.!?]+(?: |$)/g, "\n");
}
