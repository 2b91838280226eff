export const limits = {
  /** Of a command, a script or an expanded word. */
  characters: 1_000_000,
  /** Scripts, functions, wrappers, substitutions and compound commands inside each other. */
  depth: 64,
  /** Commands, words and paths looked at, over the whole analysis. */
  steps: 20_000,
  /** Matches of one glob or range. Past it, it stands for every name in its folder. */
  globMatches: 500,
  /** Possible states of the shell that are kept apart. Past it, what differs between them becomes unknown. */
  states: 8,
} as const;

/** Ends the analysis. The message is a clause that follows "It". */
export class LimitPassed extends Error {}
