import {
  findSecrets,
  isSecretName,
  type Json,
  type JsonPath,
  mapStrings,
  redactionMark,
  redactSpans,
  type Span,
  standsInForSecret,
} from "@qualm/core";

/** The secrets cut out of one string: each with the place where it stood before any was cut. */
type Cut = [path: JsonPath, secrets: [start: number, secret: string][]];

/** Splits data into what may be shown and what must be encrypted. `restoreSecrets` is its exact inverse. */
export function cutSecrets(data: Json, known: readonly string[]): { shown: Json; cuts: Cut[] } {
  const cuts: Cut[] = [];
  const shown = mapStrings(data, (text, path) => {
    const isWhollySecret = text !== "" && isSecretName(`${path.at(-1)}`) && !standsInForSecret(text);
    const spans: Span[] = isWhollySecret ? [{ start: 0, end: text.length }] : findSecrets(text, known);
    if (spans.length === 0) return text;
    cuts.push([path, spans.map(({ start, end }) => [start, text.slice(start, end)])]);
    return redactSpans(text, spans);
  });
  return { shown, cuts };
}

export function restoreSecrets(shown: Json, cuts: Cut[]): Json {
  const byPath = new Map(cuts.map(([path, secrets]) => [JSON.stringify(path), secrets]));
  return mapStrings(shown, (text, path) => {
    let restored = "";
    let read = 0;
    for (const [start, secret] of byPath.get(JSON.stringify(path)) ?? []) {
      const markAt = read + start - restored.length;
      restored += text.slice(read, markAt) + secret;
      read = markAt + redactionMark.length;
    }
    return restored + text.slice(read);
  });
}
