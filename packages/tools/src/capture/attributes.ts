import { closeSync, openSync } from "node:fs";
import { plainRead } from "./content.ts";
import { extensions } from "./extensions.ts";
import { hasCode, native } from "./names.ts";

/** Extended attributes by name, in base64. */
export type Attributes = Record<string, string>;

// The system hands out security labels by itself, and refuses to have them removed.
const systemLabel = /^security\.(selinux|ima|evm)$|^com\.apple\.provenance$/;

function namesOf(descriptor: number): string[] {
  try {
    const names = extensions().listAttrsSync(descriptor);
    return names.filter((name) => !systemLabel.test(name)).sort();
  } catch (error) {
    if (hasCode(error, "ENOTSUP")) return [];
    throw error;
  }
}

function opened<Result>(path: string, work: (descriptor: number) => Result): Result {
  const descriptor = openSync(native(path), plainRead);
  try {
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function readAttributes(path: string): Attributes | undefined {
  return opened(path, (descriptor) => {
    const names = namesOf(descriptor);
    const read = (name: string): string => extensions().getAttrSync(descriptor, name)?.toString("base64") ?? "";
    return names.length === 0 ? undefined : Object.fromEntries(names.map((name) => [name, read(name)]));
  });
}

export function writeAttributes(path: string, attributes: Attributes = {}): void {
  opened(path, (descriptor) => {
    for (const name of namesOf(descriptor)) {
      if (!(name in attributes)) extensions().removeAttrSync(descriptor, name);
    }
    for (const [name, value] of Object.entries(attributes)) {
      extensions().setAttrSync(descriptor, name, Buffer.from(value, "base64"));
    }
  });
}
