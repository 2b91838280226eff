import { printable, redact } from "@qualm/core";
import type { Line } from "./render/line.ts";

// All that the command writes goes through here, so text from agents and tools can't drive the terminal.

const hiddenInJson = /[\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

/** A result, on standard output. */
export function print(...lines: (string | Line)[]): void {
  write(process.stdout, lines);
}

/** Progress or a message, on standard error. */
export function tell(...lines: (string | Line)[]): void {
  write(process.stderr, lines);
}

/** One line of JSON. Resolves when there is room for more, and false if no one is reading any longer. */
export function printJson(value: unknown): Promise<boolean> {
  const json = JSON.stringify(value).replace(
    hiddenInJson,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return new Promise((resolve) => {
    if (process.stdout.write(`${json}\n`, (error) => resolve(!error))) resolve(true);
  });
}

export async function flush(): Promise<void> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))),
  );
}

function write(stream: NodeJS.WriteStream, lines: (string | Line)[]): void {
  const hasColors = stream.isTTY && stream.hasColors();
  const texts = lines.map((line) => (typeof line === "string" ? printable(redact(line)) : line.render(hasColors)));
  if (texts.length > 0) stream.write(`${texts.join("\n")}\n`);
}
