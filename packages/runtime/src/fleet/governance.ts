import { resolve } from "node:path";
import {
  type Agent,
  defaultFleetName,
  type Fleet,
  fleetSchema,
  fleetStream,
  grantStream,
  InputError,
  type Policy,
  policyStream,
} from "@qualm/core";
import type { EventLog, LoggedEvent } from "@qualm/log";
import { withReadableConditions } from "../audit/redaction.ts";
import { Grants } from "./grants.ts";
import { Policies } from "./policies.ts";

export type Halt = "paused" | "stopped";

const wholeFleet = Symbol("the whole fleet");

/** What operators have laid down: every version of the policy, the fleet, and which agents are halted. */
export class Governance {
  fleet: Fleet | undefined;
  /** Where and when the fleet was applied. */
  origin: { directory: string; host?: string; at: number } | undefined;
  readonly policies = new Policies();
  readonly grants = new Grants();
  /** Replaced on each change, never changed in place. */
  guards: ReadonlyMap<string, string[]> = new Map();
  readonly #halts = new Map<string | typeof wholeFleet, Halt | "resumed">();
  readonly #versions = new Map<string, number>();
  #agents = new Map<string, Agent>();

  /** Takes a revealed event, and ignores one that it has had. */
  apply(event: LoggedEvent): void {
    if (event.version <= (this.#versions.get(event.stream) ?? 0)) return;
    this.#versions.set(event.stream, event.version);
    this.policies.apply(event);
    this.grants.apply(event);
    switch (event.type) {
      case "fleet.applied":
        this.#define(fleetSchema.parse(event.data.written), event.data.directory);
        this.origin = { directory: event.data.directory, host: event.data.host, at: event.at };
        break;
      case "fleet.guarded":
        this.guards = new Map(this.guards).set(event.data.owner, event.data.guarded);
        break;
      case "fleet.paused":
        this.#order("paused", event.data.agent);
        break;
      case "fleet.stopped":
        this.#order("stopped", event.data.agent);
        break;
      case "fleet.resumed":
        this.#order("resumed", event.data.agent);
    }
  }

  get fleetName(): string {
    return this.fleet?.name ?? defaultFleetName;
  }

  get policyVersion(): number {
    return this.policies.current;
  }

  policy(version: number = this.policyVersion): Policy {
    return this.policies.get(version);
  }

  policyAt(position: number): Policy {
    return this.policy(this.policies.currentAt(position));
  }

  /** Until a fleet is defined, every name has the default profile. */
  findAgent(name: string): Agent | undefined {
    return this.fleet ? this.#agents.get(name) : { name };
  }

  /** How an agent feels things in a workspace. */
  characterOf(
    name: string,
    workspace: string,
    principals: readonly string[] = [],
  ): Pick<Agent, "temperament" | "sandbox"> {
    const { temperament, sandbox, workspace: own } = this.findAgent(name) ?? {};
    // Work done for another agent is not in a sandbox merely because the one who does it usually is.
    return { temperament, sandbox: sandbox && (own === undefined ? principals.length === 0 : own === workspace) };
  }

  agent(name: string): Agent {
    const agent = this.findAgent(name);
    if (agent) return agent;
    const known = [...this.#agents.keys()].slice(0, 20).join(", ");
    throw new InputError(`The fleet has no agent named ${JSON.stringify(name)}. Name one of: ${known}.`);
  }

  /** The order that holds for every agent that has had none of its own since. */
  get fleetHalt(): Halt | undefined {
    const order = this.#halts.get(wholeFleet);
    return order === "resumed" ? undefined : order;
  }

  /** The strictest halt on any of the agents. */
  haltOf(agents: readonly string[]): Halt | undefined {
    const orders = agents.map((agent) => this.#halts.get(agent) ?? this.#halts.get(wholeFleet));
    return (["stopped", "paused"] as const).find((halt) => orders.includes(halt));
  }

  #order(order: Halt | "resumed", agent: string | undefined): void {
    const target = agent ?? wholeFleet;
    // Only resuming lifts a stop.
    const holds = (halt: Halt | "resumed" | undefined): boolean => order === "paused" && halt === "stopped";
    const before = this.#halts.get(target) ?? this.#halts.get(wholeFleet);
    for (const [name, halt] of agent === undefined ? this.#halts : []) if (!holds(halt)) this.#halts.delete(name);
    if (!holds(before)) this.#halts.set(target, order);
  }

  #define(fleet: Fleet, directory: string): void {
    const agents = fleet.agents.map((agent) => ({
      ...agent,
      workspace: agent.workspace === undefined ? undefined : resolve(directory, agent.workspace),
    }));
    this.fleet = { ...fleet, agents };
    this.#agents = new Map(agents.map((agent) => [agent.name, agent]));
  }
}

/** Governance as it stood after the event at `position`, or as it stands now. */
export async function loadGovernance(log: EventLog, position: number = Number.POSITIVE_INFINITY): Promise<Governance> {
  const governance = new Governance();
  for (const stream of [policyStream, fleetStream, grantStream]) {
    for await (const event of log.read(stream)) {
      if (event.position <= position) governance.apply(log.hasKey ? log.reveal(event) : withReadableConditions(event));
    }
  }
  return governance;
}
