import { defaultPolicy, type EventData, type Policy, policySchema, type Trial } from "@qualm/core";
import { type LoggedEvent, sha256 } from "@qualm/log";

export interface PolicyVersion extends EventData<"policy.applied"> {
  version: number;
  position: number;
  at: number;
  withdrawn?: { by: string; reason?: string; at: number };
}

/** Every version of the policy, and which of them are current, on trial and proposed. */
export class Policies {
  readonly versions: PolicyVersion[] = [];
  current = 0;
  onTrial: (PolicyVersion & { trial: Trial }) | undefined;
  proposal: (EventData<"policy.proposed"> & { at: number }) | undefined;
  readonly #parsed = new Map<number, Policy>();

  apply({ type, data, position, at }: LoggedEvent): void {
    if (type === "policy.applied") {
      const entry = { ...data, version: this.versions.length + 1, position, at };
      this.versions.push(entry);
      this.onTrial = data.trial && { ...entry, trial: data.trial };
      if (!data.trial) this.current = entry.version;
      this.proposal = undefined;
    } else if (type === "policy.proposed") this.proposal = { ...data, at };
    else if (type === "policy.declined") this.proposal = undefined;
    else if (type === "policy.withdrawn") {
      const entry = this.versions[data.version - 1];
      if (entry) entry.withdrawn = { by: data.by, reason: data.reason, at };
      this.onTrial = undefined;
    }
  }

  get(version: number): Policy {
    if (version === 0) return defaultPolicy;
    let policy = this.#parsed.get(version);
    if (!policy) {
      const entry = this.versions[version - 1];
      if (!entry) throw new Error(`Version ${version} of the policy is missing from the log.`);
      policy = policySchema.parse(entry.written);
      this.#parsed.set(version, policy);
    }
    return policy;
  }

  currentAt(position: number): number {
    return this.versions.findLast((entry) => entry.position < position && !entry.trial)?.version ?? 0;
  }

  /** The version that gives this agent its verdicts. A canary with a larger share keeps the agents of a smaller one. */
  versionFor(agent: string): number {
    if (this.onTrial?.trial.mode !== "canary") return this.current;
    const lot = Number.parseInt(sha256(`${this.current}/${agent}`).slice(0, 8), 16) / 2 ** 32;
    return lot < this.onTrial.trial.share ? this.onTrial.version : this.current;
  }
}
