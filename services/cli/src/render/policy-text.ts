import type { Json } from "@qualm/core";
import { dump } from "js-yaml";

/** As JSON or YAML, by the name of the file that it is for. */
export function policyText(written: Json, file: string): string {
  return /\.jsonc?$/i.test(file) ? `${JSON.stringify(written, null, 2)}\n` : dump(written, { lineWidth: -1 });
}
