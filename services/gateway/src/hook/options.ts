import { parseArgs } from "node:util";
import { InputError, nameSchema } from "@qualm/core";
import { hostNamed } from "./hosts/index.ts";

/** With the margin, a host is told to wait 60 seconds, which is also the shortest of the hosts' own defaults. */
const defaultTimeoutSeconds = 45;
const leastMarginSeconds = 15;

/** The options of `qualm hook HOST`, as they are written. */
export interface HookOptions {
  agent?: string;
  timeout?: string;
  /** Put each question to Qualm's inbox, even where the host could ask. */
  inbox?: boolean;
}

export interface Timeouts {
  /** When the hook gives up and blocks the call. */
  hookMs: number;
  /** A wait for a locked log blocks the process, and so the hook's timer too. */
  logMs: number;
  /** When the host gives up and lets the call through. It is later than the other two together. */
  hostSeconds: number;
}

export function readArguments(args: string[]): { hostName: string; options: HookOptions } {
  const known = { agent: { type: "string" }, timeout: { type: "string" }, inbox: { type: "boolean" } } as const;
  const { values: options, positionals } = parseArgs({ args, options: known, allowPositionals: true });
  const [hostName = "", ...surplus] = positionals;
  hostNamed(hostName);
  if (surplus.length > 0) throw new InputError("`qualm hook` takes one host.");
  return { hostName, options };
}

/** What `readArguments` reads back. */
export function argumentsFor(hostName: string, { agent, timeout, inbox }: HookOptions): string[] {
  if (agent !== undefined && (agent.startsWith("-") || !nameSchema.safeParse(agent).success)) {
    throw new InputError("--agent takes a name of 1 to 100 printable characters, which doesn't start with -.");
  }
  return [
    hostName,
    ...(agent === undefined ? [] : ["--agent", agent]),
    ...(timeout === undefined ? [] : ["--timeout", timeout]),
    ...(inbox ? ["--inbox"] : []),
  ];
}

export function timeoutsOf({ timeout }: HookOptions): Timeouts {
  const seconds = Number(timeout ?? defaultTimeoutSeconds);
  if (!(seconds > 0 && seconds <= 3600)) throw new InputError("--timeout is a number of seconds, up to 3600.");
  return {
    hookMs: seconds * 1000,
    logMs: Math.ceil(seconds * 100),
    hostSeconds: Math.ceil(seconds + Math.max(leastMarginSeconds, seconds / 3)),
  };
}
