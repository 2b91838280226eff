export interface DiffLine {
  kind: "added" | "removed" | "name" | "note" | "same";
  text: string;
}

/** Hunks are followed by their counts, as a changed line may itself begin like a header. */
export function linesOfDiff(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let [oldLeft, newLeft] = [0, 0];
  for (const text of diff.replace(/\n$/, "").split("\n")) {
    const hunk = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(text);
    if (text.startsWith("\\")) lines.push({ kind: "note", text });
    else if (oldLeft + newLeft > 0) {
      const kind = text.startsWith("+") ? "added" : text.startsWith("-") ? "removed" : "same";
      oldLeft -= Number(kind !== "added");
      newLeft -= Number(kind !== "removed");
      lines.push({ kind, text });
    } else if (hunk) {
      [oldLeft, newLeft] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
      if (lines.at(-1)?.kind === "same") lines.push({ kind: "note", text: "…" });
    } else if (text.startsWith("diff a/")) {
      // It names the path twice, each time after a letter and a slash.
      lines.push({ kind: "name", text: text.slice(7, 5 + (text.length - 6) / 2) });
    } else if (/^--- (?!a\/|\/dev\/null)/.test(text)) lines.push({ kind: "name", text: text.slice(4) });
    else if (/^nothing → | → nothing$/.test(text)) lines.push({ kind: "note", text: text.replace(/ \d+ \d+:\d+/, "") });
    else if (!/^(?:---|\+\+\+) /.test(text)) lines.push({ kind: "note", text });
  }
  return lines;
}

/** The change that a diff takes back. */
export function reversed(lines: readonly DiffLine[]): DiffLine[] {
  const result: DiffLine[] = [];
  const added: DiffLine[] = [];
  for (const { kind, text } of lines) {
    if (kind === "removed") added.push({ kind: "added", text: `+${text.slice(1)}` });
    else if (kind === "added") result.push({ kind: "removed", text: `-${text.slice(1)}` });
    else
      result.push(...added.splice(0), {
        kind,
        text: kind === "note" ? text.replace(/^(.+) → (.+)$/, "$2 → $1") : text,
      });
  }
  return result.concat(added);
}
