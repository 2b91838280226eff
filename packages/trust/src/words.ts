const identifier = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b\d{4}-\d\d-\d\d(?:t[\d:.]{5,18}z?)?/g;
const part = /\d{1,3}(?:\.\d{1,3}){3}|v?\d+(?:\.\d+)+|[\p{L}\p{M}\p{N}]+|\*|\.\./gu;
const address = /^\d+(?:\.\d+){3}$/;
/** `db2`, `s3` and the `1` of `ring-1` name something. Longer runs of digits count something. */
const numberedName = /^(?:\p{L}+\d{1,2}|\d)$/u;
const longestWord = 40;

/** The words of a text, with ids, counters, dates and versions left out. */
export function wordsIn(text: string): string[] {
  if (/^-?\d+(?:\.\d+)?$/.test(text)) return [magnitudeOf(Number(text))];
  const parts = text.normalize().toLowerCase().replace(identifier, "00").match(part) ?? [];
  return parts.map((word) => withoutId(word.slice(0, longestWord)));
}

/** Stands where an id was, so that the words after it keep their places. */
export const anyId = "#";

function withoutId(word: string): string {
  if (!/\d/.test(word) || address.test(word)) return word;
  if (/^[\da-f]{6,}$/.test(word)) return anyId;
  if (numberedName.test(word)) return word;
  return /^(\p{L}{3,})\d+$/u.exec(word)?.[1] ?? anyId;
}

/** A number that stands alone may be an amount: 0 replicas are not 4, and a refund of 20 is not one of 20,000. */
function magnitudeOf(amount: number): string {
  if (amount === 0) return "0";
  const digits = Math.max(1, Math.floor(Math.log10(Math.abs(amount))) + 1);
  return `a ${amount < 0 ? "negative " : ""}${digits}-digit number`;
}
