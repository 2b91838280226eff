import { hash } from "node:crypto";
import { type Json, type JsonPath, mapStrings } from "@qualm/core";

/** Part of the format: a hash covers the body, and this decides what the body holds. */
const longestInlineText = 16_384;

/** Long texts by their hash, each as JSON, which is safe for NULs and lone surrogates. */
export type Blobs = Map<string, string>;

/**
 * The data with each long text replaced by its hash, and the paths at which that was done. The salt is erased with the
 * data, so that no guess at the data can be tested against the digest that stays.
 */
export type Body = { salt: string; data: Json; blobs?: JsonPath[] };

export function sha256(text: string): string {
  return hash("sha256", text);
}

/** The text that is stored and hashed for some data. Long texts go to `blobs`. */
export function packBody(salt: string, data: Json, blobs: Blobs, whole: string = JSON.stringify(data)): string {
  if (whole.length <= longestInlineText) return `{"salt":${JSON.stringify(salt)},"data":${whole}}`;
  const paths: JsonPath[] = [];
  const short = mapStrings(data, (text, path) => {
    if (text.length <= longestInlineText) return text;
    const value = JSON.stringify(text);
    const address = sha256(value);
    blobs.set(address, value);
    paths.push(path);
    return address;
  });
  return JSON.stringify({ salt, data: short, blobs: paths.length > 0 ? paths : undefined } satisfies Body);
}

export function hasBlobs(body: string): boolean {
  return body.endsWith("]]}");
}

/** Puts the long texts back into the body's data, in place. */
export async function fillBody(
  { data, blobs = [] }: Body,
  fetchBlob: (address: string) => Promise<string>,
): Promise<void> {
  for (const path of blobs) {
    type Holder = Record<string | number, unknown>;
    const holder = path.slice(0, -1).reduce((parent, key) => parent[key] as Holder, data as Holder);
    const key = path.at(-1) ?? "";
    holder[key] = JSON.parse(await fetchBlob(holder[key] as string));
  }
}
