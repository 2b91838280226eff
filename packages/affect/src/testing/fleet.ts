import {
  type Decision,
  decide,
  type Effect,
  eventSchemas,
  type NewEvent,
  type Policy,
  policySchema,
  type Tag,
  type TimedEvent,
  type Verb,
} from "@qualm/core";
import type { Attempt, Experience } from "../attempt.ts";
import { type Admission, Mood } from "../mood.ts";

export const second = 1000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

/** A captured change to a file. */
export function file(verb: Verb, path: string, ...tags: Tag[]): Effect {
  return { verb, resource: `file://${path.startsWith("/") ? path : `/w/${path}`}`, recovery: "snapshot", tags };
}

export function restart(service: string): Effect {
  return { verb: "control", resource: `k8s://c/ns/deployment/${service}`, recovery: "compensation" };
}

export function post(url: string): Effect {
  return { verb: "send", resource: url, recovery: "compensation" };
}

export const confined: Effect = { ...file("unknown", "/w", "unreadable", "recursive") };
export const reading: Effect = { verb: "read", resource: "file:///w/notes", recovery: "none-needed" };

/** A mood with a log and a clock, driven as the runtime drives it. */
export class Fleet {
  readonly mood = new Mood();
  readonly log: TimedEvent[] = [];
  readonly policy: Policy;
  now = Date.UTC(2030, 0, 1);
  #runs = 0;

  constructor(policy: object = {}) {
    this.policy = policySchema.parse(policy);
  }

  append(...events: NewEvent[]): void {
    for (const { type, data } of events) {
      const logged = { type, data: eventSchemas[type].parse(JSON.parse(JSON.stringify(data))), at: this.now };
      this.log.push(logged as TimedEvent);
      this.mood.apply(logged as TimedEvent, this.policy);
    }
  }

  attempt(agent: string, effects: Effect | Effect[], more: Partial<Attempt> & { command?: string } = {}): Attempt {
    const list = [effects].flat();
    const { command = list.map(({ verb, resource }) => `${verb} ${resource}`).join("; "), ...rest } = more;
    const action = { tool: "shell", args: { command } };
    return { agent, run: `run-${this.#runs++}`, step: "1", action, effects: list, workspace: "/w", ...rest };
  }

  decide(attempt: Attempt): Decision {
    const { agent, action, effects } = attempt;
    return decide({ agent, action, effects, readings: this.mood.read(attempt, this.now, this.policy) }, this.policy);
  }

  verdict(...parts: Parameters<Fleet["attempt"]>): Decision["verdict"] {
    return this.decide(this.attempt(...parts)).verdict;
  }

  admit(attempt: Attempt): Admission {
    return this.mood.admit(attempt, this.now, this.policy);
  }

  /** All bid before any sees the others' bids, as separate processes would. */
  startTogether(attempts: Attempt[]): ("go" | "wait" | "claim" | "stopped")[] {
    const bids = attempts.map((attempt) => this.admit(attempt));
    for (const bid of bids) if (bid.kind === "claim") this.append(bid.event);
    return attempts.map((attempt) =>
      ["ask", "deny"].includes(this.decide(attempt).verdict) ? "stopped" : this.admit(attempt).kind,
    );
  }

  end(attempt: Attempt, outcome: Experience["outcome"], more: Partial<Experience> = {}): void {
    const { cost } = this.decide(attempt);
    this.append(...this.mood.react({ ...attempt, outcome, approved: false, cost, ...more }, this.now, this.policy));
  }

  /** Takes the step if it may run unattended now. */
  run(attempt: Attempt, outcome: Experience["outcome"] = "succeeded"): string | undefined {
    const [start] = this.startTogether([attempt]);
    if (start === "go") this.end(attempt, outcome);
    return start;
  }

  openBreakers(): string[] {
    return this.mood
      .breakers(this.now, this.policy)
      .map(({ breaker, signal, state }) => `${breaker} ${signal} ${state}`);
  }
}

export function times<Result>(count: number, make: (index: number) => Result): Result[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
