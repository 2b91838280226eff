import type { Policy } from "@qualm/core";
import { cloudEntries } from "./entries/clouds.ts";
import { containerEntries } from "./entries/containers.ts";
import { databaseEntries } from "./entries/databases.ts";
import { developmentEntries } from "./entries/development.ts";
import { forgeEntries } from "./entries/forges.ts";
import { gitEntries } from "./entries/git.ts";
import { infrastructureEntries } from "./entries/infrastructure.ts";
import { kubernetesEntries } from "./entries/kubernetes.ts";
import { migrationEntries } from "./entries/migrations.ts";
import { packageEntries } from "./entries/packages.ts";
import { systemEntries } from "./entries/system.ts";
import { utilityEntries } from "./entries/utilities.ts";
import { type Entry, entrySchema } from "./entry.ts";
import { packs } from "./packs.ts";

type Index = ReadonlyMap<string, readonly Entry[]>;

let builtIn: Index | undefined;
const byPolicy = new WeakMap<Policy, Index>();

export const allBuiltInEntries: readonly Entry[] = [
  ...utilityEntries,
  ...systemEntries,
  ...gitEntries,
  ...forgeEntries,
  ...developmentEntries,
  ...packageEntries,
  ...containerEntries,
  ...kubernetesEntries,
  ...infrastructureEntries,
  ...cloudEntries,
  ...databaseEntries,
  ...migrationEntries,
];

export function builtInEntries(program: string): readonly Entry[] {
  builtIn ??= indexOf(allBuiltInEntries);
  return builtIn.get(program) ?? [];
}

/** The policy's own entries and those of its packs. They come before the built-in ones. */
export function ownEntries(policy: Policy, program: string): readonly Entry[] {
  let index = byPolicy.get(policy);
  if (!index) {
    const written = policy.commands.map((entry) => entrySchema.parse(entry));
    index = indexOf([...written, ...policy.packs.flatMap((name) => packs[name] ?? [])]);
    byPolicy.set(policy, index);
  }
  return index.get(program) ?? [];
}

function indexOf(entries: readonly Entry[]): Index {
  const index = new Map<string, Entry[]>();
  for (const entry of entries) {
    for (const name of entry.program.trim().split(/\s+/)) index.getOrInsert(name, []).push(entry);
  }
  return index;
}
