/** Shows control, invisible and direction-changing characters as escapes, so that text can't drive a terminal. */
export function printable(text: string): string {
  // Loading the Unicode tables takes milliseconds, and most texts need none.
  if (!/[^ -~\n\t]/.test(text)) return text;
  // Besides controls: spaces that a shell doesn't split on, and letters and marks that are drawn as nothing.
  const hidden = /[^\P{C}\n\t]|[^\P{Z} ]|\p{Default_Ignorable_Code_Point}|\u2800/gu;
  return text.replace(hidden, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** The start and end of a long text, with a note of how much is left out. */
export function clip(text: string, mostCharacters: number): string {
  if (text.length <= mostCharacters) return text;
  const head = Math.ceil(mostCharacters * 0.7);
  const tail = text.slice(text.length - (mostCharacters - head));
  const clipped = `${text.slice(0, head)} … [${text.length - mostCharacters} characters left out] … ${tail}`;
  return clipped.length < text.length ? clipped : text;
}
