/** The share that is left at `now`. Clocks differ between machines, so a time in the future counts as the present. */
export function shareLeft(since: number, now: number, halfLifeMs: number): number {
  return now <= since ? 1 : 0.5 ** ((now - since) / halfLifeMs);
}

/** Below this, a feeling or a scar counts as gone. */
export const faint = 0.02;

export function rounded(level: number): number {
  return level < faint ? 0 : Math.round(level * 1e4) / 1e4;
}
