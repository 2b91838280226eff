import { createInterface } from "node:readline/promises";
import type { JsonOption } from "./connect.ts";

export function canConfirm({ json }: JsonOption): boolean {
  return !json && process.stdin.isTTY && process.stderr.isTTY;
}

/** Asks at the terminal. Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const stop = new AbortController();
  terminal.on("SIGINT", () => stop.abort()).on("close", () => stop.abort());
  const answer = await terminal.question(`${question} [y/N] `, { signal: stop.signal }).catch(() => "");
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}
