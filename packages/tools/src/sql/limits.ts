import type { Policy } from "@qualm/core";
import type { Row } from "./table.ts";

export interface Size {
  rows: number;
  bytes: number;
}

export const outputLimit: Size = { rows: 10_000, bytes: 4 * 2 ** 20 };

export function captureLimit({ files }: Policy): Size {
  return { rows: 50_000, bytes: Math.min(16, files.quotaMegabytes) * 2 ** 20 };
}

export function describeLimit({ rows, bytes }: Size): string {
  return `a capture holds at most ${rows} rows and ${bytes / 2 ** 20} MB`;
}

/** The step can't be captured after all. Nothing has been committed. */
export class NotCapturable extends Error {}

/** Counts rows as they arrive, so that memory stays bounded however many there are. */
export class Allowance {
  readonly left: Size;
  readonly #limit: Size;

  /** `copies` is how many versions of each row will be read. */
  constructor(limit: Size, copies = 1) {
    this.#limit = limit;
    this.left = { rows: limit.rows * copies, bytes: limit.bytes * copies };
  }

  admits(row: Row): boolean {
    this.left.rows--;
    for (const cell of row) this.left.bytes -= cell?.length ?? 0;
    return this.left.rows >= 0 && this.left.bytes >= 0;
  }

  exceeded(): NotCapturable {
    return new NotCapturable(describeLimit(this.#limit));
  }
}
