const units = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
] as const;

export function duration(milliseconds: number): string {
  const [unit, size] = units.find(([, length]) => milliseconds >= length) ?? ["ms", 1];
  return `${Math.floor(milliseconds / size)}${unit}`;
}

export function percent(share: number | null | undefined): string {
  return typeof share === "number" ? `${Math.round(share * 100)}%` : "–";
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? noun : plural}`;
}

export function clockTime(at: string | number): string {
  return new Date(at).toLocaleTimeString(undefined, { hour12: false });
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

/** A resource as a person would write it, from within the workspace. */
export function shortResource(resource: string, workspace: string): string {
  const path = resource.replace(/^file:\/\//, "");
  return path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path;
}
