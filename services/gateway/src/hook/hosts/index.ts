import { InputError } from "@qualm/core";
import type { HookHost } from "../host.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";

export const hosts: ReadonlyMap<string, HookHost> = new Map([
  ["claude-code", claudeCode],
  ["codex", codex],
  ["gemini", gemini],
  ["cursor", cursor],
]);

export function hostNamed(name: string): HookHost {
  const host = hosts.get(name);
  if (host) return host;
  throw new InputError(`There is no host ${JSON.stringify(name)}. The hosts are ${[...hosts.keys()].join(", ")}.`);
}
