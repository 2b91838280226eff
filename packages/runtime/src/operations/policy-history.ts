import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type Json, loosenings, policySchema } from "@qualm/core";
import { type ReplayReport, replay } from "../audit/replay.ts";
import { recordOfCanary } from "../fleet/canary.ts";
import type { Policies, PolicyVersion } from "../fleet/policies.ts";
import type { Runtime } from "../runtime.ts";
import { writtenAs } from "./policy.ts";

/** One setting or rule that differs. A side on which it is missing is left out. */
export interface Difference {
  path: string;
  was?: Json;
  now?: Json;
}

export interface VersionReport extends Omit<PolicyVersion, "at" | "withdrawn"> {
  at: string;
  status: "current" | "shadow" | "canary" | "withdrawn" | "past";
  withdrawn?: { by: string; reason?: string };
  /** From the version that was current before it. */
  differences: Difference[];
}

export interface PolicyStatus {
  version: number;
  shadow?: { version: number; whatIf: ReplayReport };
  canary?: {
    version: number;
    share: number;
    agents?: string[];
    decisions: number;
    stopped: number;
    letThrough: number;
  };
  proposal?: { proposal: string; by: string; note?: string; loosens: string[]; differences: Difference[] };
}

/** Newest first. */
export async function policyHistory(runtime: Runtime): Promise<VersionReport[]> {
  const policies = await latestPolicies(runtime);
  const reports = policies.versions.map((entry): VersionReport => {
    const { version, position, written, withdrawn } = entry;
    const onTrial = policies.onTrial?.version === version ? policies.onTrial.trial.mode : undefined;
    return {
      ...entry,
      at: new Date(entry.at).toISOString(),
      status: version === policies.current ? "current" : (onTrial ?? (withdrawn ? "withdrawn" : "past")),
      withdrawn: withdrawn && { by: withdrawn.by, reason: withdrawn.reason },
      differences: differencesBetween(writtenAs(policies, policies.currentAt(position)), written),
    };
  });
  return runtime.log.redacted(reports.reverse());
}

/** Each side is a version's number or a policy as written. `from` is by default the current version. */
export async function diffPolicies(
  runtime: Runtime,
  to: number | Json,
  from?: number | Json,
): Promise<{ differences: Difference[]; loosens: string[] }> {
  const policies = await latestPolicies(runtime);
  const read = (side: Json): Json => (typeof side === "number" ? writtenAs(policies, side) : side);
  const [was, now] = [read(from ?? policies.current), read(to)];
  const loosens = loosenings(policySchema.parse(was), policySchema.parse(now));
  return runtime.log.redacted({ differences: differencesBetween(was, now), loosens });
}

/** What is current, on trial and proposed. A shadow's verdicts are a what-if of all that has happened since it began. */
export async function policyStatus(runtime: Runtime): Promise<PolicyStatus> {
  const policies = await latestPolicies(runtime);
  const { current, onTrial, proposal } = policies;
  const status: PolicyStatus = { version: current };
  if (onTrial?.trial.mode === "shadow") {
    const { version, position } = onTrial;
    status.shadow = { version, whatIf: await replay(runtime, { after: position }, { policy: policies.get(version) }) };
  } else if (onTrial) {
    const { version, trial } = onTrial;
    const { decisions, stopped, letThrough } = await recordOfCanary(runtime.log, onTrial, false);
    const names = runtime.view.governance.fleet?.agents.map(({ name }) => name);
    const agents = names?.filter((name) => policies.versionFor(name) === version);
    status.canary = {
      version,
      share: trial.share,
      agents,
      decisions,
      stopped: stopped.length,
      letThrough: letThrough.length,
    };
  }
  if (proposal) {
    const { by, note, loosens = [], written } = proposal;
    const differences = differencesBetween(writtenAs(policies, current), written);
    status.proposal = runtime.log.redacted({ proposal: proposal.proposal, by, note, loosens, differences });
  }
  return status;
}

async function latestPolicies({ view }: Runtime): Promise<Policies> {
  await view.catchUp();
  return view.governance.policies;
}

function differencesBetween(was: Json | undefined, now: Json | undefined, path = ""): Difference[] {
  if (isDeepStrictEqual(was, now)) return [];
  const [before, after] = [partsOf(was, path), partsOf(now, path)];
  // A rule that comes or goes is shown whole.
  const isWhole = path.endsWith("]") && (was === undefined || now === undefined);
  if (!before || !after || isWhole) return [{ path, was, now }];
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].flatMap((inner) => differencesBetween(before.get(inner), after.get(inner), inner));
}

/** A value's parts by their paths. Rules and resources go by their names, so that their order makes no difference. */
function partsOf(value: Json | undefined = {}, path: string): Map<string, Json | undefined> | undefined {
  if (isJsonObject(value)) {
    return new Map(Object.entries(value).map(([key, part]) => [path ? `${path}.${key}` : key, part]));
  }
  if (!Array.isArray(value)) return undefined;
  const parts = new Map<string, Json>();
  for (const item of value) {
    const name = isJsonObject(item) ? (item.id ?? item.uri) : undefined;
    if (typeof name === "string") parts.set(`${path}[${name}]`, item);
  }
  return parts.size === value.length ? parts : undefined;
}
