import { setTimeout as sleep } from "node:timers/promises";
import type { ServerName } from "../../infra/servers.mjs";
import type { FaultPoint } from "../../packages/runtime/src/fault-points.ts";
import type { Trap } from "./preload.ts";
import type { Rig } from "./rig.ts";
import { until } from "./support.ts";

/** One fault's turn: `load` starts its share of the runs, and the choices follow from the seed. */
export interface Turn {
  rig: Rig;
  load(): Promise<void>;
  pick<Item>(items: readonly Item[]): Item;
}

/** Does its harm and then heals it. It returns false if it found nothing to strike. */
type Fault = (turn: Turn) => Promise<boolean>;

/** Each with the numbers of times that it may be passed first, so that the trap catches every kind of step. */
const points: Partial<Record<FaultPoint, number[]>> = {
  "before:step.started": [0, 2, 4, 6, 8, 10],
  "after:step.started": [0, 2, 4, 6, 8, 10],
  "before:step.finished": [0, 2, 4, 6, 8, 10],
  "after:step.finished": [0, 2, 4, 6, 8, 10],
  "before:approval.requested": [0],
  "after:approval.requested": [0],
  "before:step.undone": [0, 1, 2],
  "before:run.ended": [0],
  "after:run.ended": [0],
};

/** Longer than a heartbeat's time-out, so that Temporal offers the frozen worker's runs to another. */
const pastHeartbeatMs = 6500;
const spellMs = 1000;

/** Starts the runs, and returns once steps are under way. */
async function underWay({ rig, load }: Turn): Promise<void> {
  const before = rig.requestCount();
  await load();
  await until("a step to act", () => rig.requestCount() > before || rig.isIdle());
}

function anyPlace({ pick }: Turn): Omit<Trap, "signal"> {
  const [point, passes] = pick(Object.entries(points));
  return { point, passes: pick(passes) };
}

/** Sets the trap in every worker, as any of them may get the work, and returns those that it caught. */
async function spring({ rig, load }: Turn, trap: Trap) {
  await Promise.all(rig.workers.map((worker) => worker.order({ trap })));
  await load();
  await until(trap.point, () => rig.workers.some((worker) => worker.isTrapped) || rig.isIdle());
  await Promise.all(rig.workers.map((worker) => worker.order({ trap: null })));
  return rig.workers.filter((worker) => worker.isTrapped);
}

async function replace(workers: Rig["workers"]): Promise<boolean> {
  await Promise.all(workers.map((worker) => worker.kill().then(() => worker.start())));
  return workers.length > 0;
}

/** A spare worker is started meanwhile, as a supervisor would, and tries to take the frozen one's runs. */
async function freeze(turn: Turn, place: Omit<Trap, "signal">): Promise<boolean> {
  const { spare, setUp } = turn.rig;
  const frozen = await spring(turn, { ...place, signal: "SIGSTOP" });
  if (frozen.length === 0) return false;
  await Promise.all([spare.start().then(() => sleep(spellMs)), setUp === "cluster" && sleep(pastHeartbeatMs)]);
  await Promise.all(frozen.map((worker) => worker.thaw()));
  await spare.kill();
  return true;
}

function restart(name: ServerName): Fault {
  return async (turn) => {
    await underWay(turn);
    await turn.rig.servers.crash(name);
    await sleep(turn.pick([0, 300, spellMs]));
    await turn.rig.servers.start(name);
    return true;
  };
}

const anywhere: Record<string, Fault> = {
  "kill-at-point": async (turn) => replace(await spring(turn, { ...anyPlace(turn), signal: "SIGKILL" })),
  // The moment that matters most: the service has the request, and the log has no outcome.
  async "kill-in-request"({ rig, load }) {
    let killing: Promise<boolean> | undefined;
    rig.onPost = () => {
      rig.onPost = undefined;
      killing = replace(rig.workers);
    };
    await load();
    await until("a request", () => killing !== undefined || rig.isIdle());
    rig.onPost = undefined;
    return (await killing) ?? false;
  },
  async "kill-at-random"(turn) {
    await underWay(turn);
    await sleep(turn.pick([0, 5, 20, 50]));
    return replace([turn.pick(turn.rig.workers)]);
  },
  "freeze-at-point": (turn) => freeze(turn, anyPlace(turn)),
  // The log has the intent, so fencing can no longer stop the step.
  "freeze-before-acting": (turn) => freeze(turn, { point: "after:step.started", step: "booking", passes: 0 }),
  async "fill-disk"(turn) {
    const { disk, runtime, setUp } = turn.rig;
    if (!disk) return turn.load().then(() => false);
    await underWay(turn);
    // SQLite would otherwise go on writing into the room that its write-ahead log already has.
    if (setUp === "embedded") await runtime.log.store.scrub();
    await disk.fill();
    await sleep(spellMs);
    await disk.free();
    return true;
  },
  async "jump-clock"(turn) {
    const worker = turn.pick(turn.rig.workers);
    await underWay(turn);
    await worker.order({ skewMs: turn.rig.skewMs + turn.pick([-3000, 3000]) });
    await sleep(spellMs);
    await worker.order({ skewMs: turn.rig.skewMs });
    return true;
  },
};

/** Holds while `spell` is cast on the wires, and tells whether any of them had occasion to meddle. */
async function meddle(turn: Turn, names: ServerName[], spell: object, cure: object): Promise<boolean> {
  const wires = names.map((name) => Object.assign(turn.rig.wires[name], spell, { meddled: 0 }));
  const hasMeddled = (): boolean => wires.some((wire) => wire.meddled > 0);
  await turn.load();
  await until("a message", () => hasMeddled() || turn.rig.isIdle());
  await sleep(spellMs);
  for (const wire of wires) Object.assign(wire, cure);
  return hasMeddled();
}

async function withWakes({ rig: { operator } }: Turn, wakes: number, work: () => Promise<boolean>): Promise<boolean> {
  operator.wakes = wakes;
  return work().finally(() => (operator.wakes = 1));
}

const inCluster: Record<string, Fault> = {
  "crash-postgres": restart("postgres"),
  "crash-nats": restart("nats"),
  "crash-temporal": restart("temporal"),
  "lose-acknowledgement": (turn) =>
    meddle(
      turn,
      ["postgres"],
      { losesAcknowledgementOf: turn.pick(["step.started", "step.finished"]) },
      { losesAcknowledgementOf: undefined },
    ),
  "delay-messages": (turn) =>
    meddle(turn, ["postgres", "nats", "temporal"], { delayMs: turn.pick([50, 200, 600]) }, { delayMs: 0 }),
  "double-messages": (turn) =>
    withWakes(turn, 3, () => meddle(turn, ["nats"], { doublesMessages: true }, { doublesMessages: false })),
  "lose-wake-ups": (turn) =>
    withWakes(turn, 0, async () => {
      await turn.load();
      return sleep(spellMs, true);
    }),
};

export const faultsOf = { embedded: anywhere, cluster: { ...anywhere, ...inCluster } };
