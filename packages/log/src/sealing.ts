import {
  findSecrets,
  isSecretName,
  type Json,
  type JsonPath,
  mapStrings,
  mayHoldSecrets,
  redactionMark,
  redactSpans,
  type Span,
  standsInForSecret,
} from "@qualm/core";

type Secrets = [start: number, secret: string][];

/** The secrets cut out of one string, or out of the bytes that it encodes, each with the place where it stood. */
export type Cut = [path: JsonPath, secrets: Secrets, encoding?: "base64"];

/** Where bytes stand in base64: in outputs, and in a file that is to be written. */
const encodedFields: unknown[] = ["base64", "content"];

/** False means that `cutSecrets` would cut nothing from the data with this JSON text. */
export function mayNeedCutting(json: string, known: readonly string[]): boolean {
  const escaped = known.map((secret) => JSON.stringify(secret).slice(1, -1));
  return json.includes('"base64"') || mayHoldSecrets(json, escaped);
}

/** Splits data into what may be shown and what must be encrypted. `restoreSecrets` is its exact inverse. */
export function cutSecrets(data: Json, known: readonly string[]): { shown: Json; cuts: Cut[] } {
  const cuts: Cut[] = [];
  const shown = mapStrings(data, (text, path) => {
    const cut = (from: string, spans: Span[], ...encoding: ["base64"] | []): string => {
      cuts.push([path, spans.map(({ start, end }) => [start, from.slice(start, end)]), ...encoding]);
      return redactSpans(from, spans);
    };
    const bytes = encodedFields.includes(path.at(-1)) ? decode(text) : "";
    const inBytes = bytes ? findSecrets(bytes, known.map(asBytes)) : [];
    // Cutting inside needs an encoding that comes out the same again, which one with line breaks doesn't.
    if (inBytes.length > 0 && encode(bytes) === text) return encode(cut(bytes, inBytes, "base64"));

    const isNamedSecret = text !== "" && isSecretName(`${path.at(-1)}`) && !standsInForSecret(text);
    const spans = isNamedSecret || inBytes.length > 0 ? [{ start: 0, end: text.length }] : findSecrets(text, known);
    return spans.length > 0 ? cut(text, spans) : text;
  });
  return { shown, cuts };
}

export function restoreSecrets(shown: Json, cuts: Cut[]): Json {
  const byPath = new Map(cuts.map((cut) => [JSON.stringify(cut[0]), cut]));
  return mapStrings(shown, (text, path) => {
    const [, secrets = [], encoding] = byPath.get(JSON.stringify(path)) ?? [];
    return encoding ? encode(putBack(decode(text), secrets)) : putBack(text, secrets);
  });
}

function putBack(text: string, secrets: Secrets): string {
  let restored = "";
  let read = 0;
  for (const [start, secret] of secrets) {
    const markAt = read + start - restored.length;
    restored += text.slice(read, markAt) + secret;
    read = markAt + redactionMark.length;
  }
  return restored + text.slice(read);
}

// Bytes are handled as Latin-1 text, which has one character for each.

function decode(base64: string): string {
  return /^[\w+/\r\n-]*={0,2}\s?$/.test(base64) ? Buffer.from(base64, "base64").toString("latin1") : "";
}

function encode(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString("base64");
}

function asBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}
