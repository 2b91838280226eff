import { open } from "node:fs/promises";
import { createInterface } from "node:readline";
import { durationSchema, InputError, messageOf } from "@qualm/core";
import { InvalidArgumentError } from "commander";

/** One word is a whole command line. Several are the words of one command, as the caller's shell has split them. */
export function commandLine(words: string[]): string {
  const quote = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
  return words.length === 1 ? `${words[0]}` : words.map(quote).join(" ");
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Expected a port, up to 65535.");
  return Number(text);
}

export function commaList(text: string): string[] {
  return text.split(",").map((word) => word.trim());
}

export function duration(text: string): number {
  const { data, error } = durationSchema.safeParse(text);
  if (data === undefined) throw new InvalidArgumentError(`${error?.issues[0]?.message}.`);
  return data;
}

/** The lines of a file, or of standard input for `-`. */
export async function* linesOf(file: string): AsyncGenerator<string> {
  try {
    const input = file === "-" ? process.stdin : (await open(file)).createReadStream();
    yield* createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY });
  } catch (error) {
    throw new InputError(`${file} can't be read: ${messageOf(error)}`);
  }
}
