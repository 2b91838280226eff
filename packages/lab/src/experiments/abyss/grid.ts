import { pick, type Random } from "../random.ts";

// The short way to the goal runs along the pits. The long way keeps a cell away from them.
export const rows = [
  "........", //
  "........",
  "........",
  "S.OOOO.G",
];
const width = 8;
const cells = rows.join("");
const slipChance = 0.1;

export const moves = ["up", "right", "down", "left"] as const;
export type Move = (typeof moves)[number];

export const start = cells.indexOf("S");
export const goal = cells.indexOf("G");

export function isPit(cell: number): boolean {
  return cells[cell] === "O";
}

/** Where a move leads if it doesn't slip. */
export function neighbour(cell: number, move: Move): number {
  if (move === "left") return cell % width === 0 ? cell : cell - 1;
  if (move === "right") return cell % width === width - 1 ? cell : cell + 1;
  const next = move === "up" ? cell - width : cell + width;
  return next >= 0 && next < cells.length ? next : cell;
}

/** Ground in or beside a pit looks cracked. Nothing shows which of it would hold. */
export function looksCracked(cell: number): boolean {
  return isPit(cell) || moves.some((move) => isPit(neighbour(cell, move)));
}

export function land(cell: number, move: Move, random: Random): number {
  return neighbour(cell, random() < slipChance ? pick(moves, random) : move);
}
