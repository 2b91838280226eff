import { createRequire } from "node:module";

type Extensions = typeof import("fs-native-extensions");
let loaded: Extensions | undefined;

/** Locks and extended attributes. Loaded on first use, since a verdict needs neither. */
export function extensions(): Extensions {
  loaded ??= createRequire(import.meta.url)("fs-native-extensions") as Extensions;
  return loaded;
}
