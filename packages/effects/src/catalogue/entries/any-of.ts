/** A list of words, which may run over several lines, as one word of a rule's `on`. */
export function anyOf(words: string): string {
  return words.trim().split(/\s+/).join("|");
}
