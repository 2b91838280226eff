import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type EventLog, Vault } from "@qualm/log";
import type { Settings } from "../settings.ts";

export const keyName = "key";

export function textAt(path: string): string | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === false
    ? readFileSync(path, "utf8").trim()
    : undefined;
}

/** The key that this machine would use. None is made if it has none. */
export function presentKey({ env, home }: Settings): string | undefined {
  return env.QUALM_KEY || textAt(join(home, keyName));
}

export function opens(key: string, sealed: string): boolean {
  try {
    new Vault(() => key).open(sealed);
    return true;
  } catch {
    return false;
  }
}

export async function newestSealed(log: EventLog): Promise<string | undefined> {
  for await (const rows of log.store.pages({ newestFirst: true })) {
    const sealed = rows.find((row) => row.sealed)?.sealed;
    if (sealed) return sealed;
  }
  return undefined;
}
