import { clip, type Json, mapStrings } from "@qualm/core";

const mostCharacters = 64_000;

/** The outside agent has the whole output. The log needs enough to tell what happened, and to recognise secrets. */
export function clipped(output: Json): Json {
  return mapStrings(output, (text) => clip(text, mostCharacters));
}
