import type { Json } from "@qualm/core";
import { stringify } from "yaml";

/** As JSON or YAML, by the name of the file that it is for. Import it lazily: the YAML writer is large. */
export function policyText(written: Json, file: string): string {
  return /\.jsonc?$/i.test(file) ? `${JSON.stringify(written, null, 2)}\n` : stringify(written, { lineWidth: 0 });
}
