/** Appends to a bounded list. Room is made by the agent with most entries, so a noisy one can't flush the others'. */
export function addFairly<Entry extends { agent: string }>(
  entries: readonly Entry[],
  entry: Entry,
  capacity: number,
  worth: (entry: Entry) => number,
): Entry[] {
  const all = [...entries, entry];
  if (all.length <= capacity) return all;
  const counts = new Map<string, number>();
  for (const { agent } of all) counts.set(agent, (counts.get(agent) ?? 0) + 1);
  const most = Math.max(...counts.values());
  const least = all
    .filter(({ agent }) => counts.get(agent) === most)
    .reduce((lowest, each) => (worth(each) < worth(lowest) ? each : lowest));
  return all.filter((each) => each !== least);
}
