import { styleText } from "node:util";
import { printable } from "@qualm/core";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";
export type Piece = string | [style: Style, text: string] | undefined;

/** One line, in pieces. A line break in a piece is shown as such, so that no text can pass for a line of Qualm's. */
export interface Line {
  render(hasColors: boolean): string;
}

export function line(...pieces: Piece[]): Line {
  const plain = (text: string): string => printable(text).replaceAll("\n", "↵");
  const render = (piece: Piece = "", hasColors: boolean): string => {
    if (typeof piece === "string") return plain(piece);
    return hasColors ? styleText(piece[0], plain(piece[1]), { validateStream: false }) : plain(piece[1]);
  };
  return {
    render: (hasColors) =>
      pieces
        .map((piece) => render(piece, hasColors))
        .join("")
        .trimEnd(),
  };
}

/** A text of many lines, each behind a margin. */
export function block(margin: string, text: string): Line[] {
  return text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map((each) => line(["dim", margin], each));
}

const styleOfWord: Record<string, Style> = {
  allow: "green",
  completed: "green",
  protect: "cyan",
  undone: "cyan",
  rolled_back: "cyan",
  ask: "yellow",
  waiting: "yellow",
  deny: "red",
  denied: "red",
  failed: "red",
  rejected: "red",
  needs_attention: "red",
};

/** A verdict or a status in its colour. */
export function badge(word: string, width = 0): Piece {
  return [styleOfWord[word] ?? "dim", word.padEnd(width)];
}

/** Rows in aligned columns, under a heading. */
export function table(heading: string[], rows: string[][]): Line[] {
  const widths = heading.map((title, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), title.length),
  );
  const pad = (row: string[]): string[] => row.map((cell, column) => `${cell.padEnd(widths[column] ?? 0)}  `);
  return [line(["dim", pad(heading).join("")]), ...rows.map((row) => line(...pad(row)))];
}
