import type { Policy } from "@qualm/core";
import type { Arguments } from "../shell/arguments.ts";
import type { Call } from "../shell/call.ts";
import { development } from "./entries/development.ts";
import { files } from "./entries/files.ts";
import { git } from "./entries/git.ts";
import { payments } from "./entries/payments.ts";
import { platforms } from "./entries/platforms.ts";
import { services } from "./entries/services.ts";
import { system } from "./entries/system.ts";
import { type CatalogueEntry, catalogueEntrySchema } from "./schema.ts";

/** Logic for a program that data can't describe. It returns true if the entry's rules are not needed. */
export type Handler = (call: Call, parsed: Arguments) => boolean;
export type Entry = CatalogueEntry & { handler?: Handler };

const packs: Record<string, Entry[]> = { payments };
export const packNames: readonly string[] = Object.keys(packs);
export const builtInEntries = (): Entry[] => [...files, ...system, ...git, ...development, ...platforms, ...services];

const indexes = new WeakMap<Policy, Map<string, Entry[]>>();

function indexOf(policy: Policy): Map<string, Entry[]> {
  const own = policy.commands.map((entry) => catalogueEntrySchema.parse(entry));
  const index = new Map<string, Entry[]>();
  for (const entry of [...own, ...policy.packs.flatMap((name) => packs[name] ?? []), ...builtInEntries()]) {
    for (const name of entry.names.split(/\s+/)) index.set(name, [...(index.get(name) ?? []), entry]);
  }
  indexes.set(policy, index);
  return index;
}

/** The policy's own entries come first. A version in the name, as in `python3.12`, is ignored. */
export function entriesFor(program: string, policy: Policy): Entry[] {
  const index = indexes.get(policy) ?? indexOf(policy);
  return index.get(program) ?? index.get(program.replace(/-?[\d.]+$|(?<=^mkfs)\..*/, "")) ?? [];
}
