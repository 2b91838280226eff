/**
 * Text whose value is known only when the command runs holds gaps: private-use characters that each stand for a kind of
 * missing text. They travel through variables, pipes and files as any other character does.
 */
export const gap = {
  /** Any text at all. */
  anything: "\uF8F0",
  /** Any text, made from credentials. */
  secret: "\uF8F1",
  /** Part of one file name, such as a date or a process id. */
  name: "\uF8F2",
  /** Any relative path below the folder that it follows. */
  below: "\uF8F3",
  /** The id of a process that this very command started. */
  job: "\uF8F4",
} as const;

export function hasGap(text: string): boolean {
  return /[\uF8F0-\uF8F4]/.test(text);
}

/** Whether the text could be anything, so that nothing can be said of where it points. */
export function isOpen(text: string): boolean {
  return /[\uF8F0\uF8F1]/.test(text);
}

export function firstGap(text: string): number {
  return text.search(/[\uF8F0-\uF8F4]/);
}

export function fillGaps(text: string, filler: string): string {
  return text.replace(/[\uF8F0-\uF8F4]+/g, filler);
}

/** The gap for text that was computed from these. */
export function derivedFrom(...texts: (string | undefined)[]): string {
  return texts.some((text) => text?.includes(gap.secret)) ? gap.secret : gap.anything;
}
