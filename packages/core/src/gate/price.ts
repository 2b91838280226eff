import { type Cost, costFrom, peak, worstOf } from "../cost.ts";
import { type Effect, hasTag, isChange, type Verb } from "../effect.ts";
import { type DeclaredResource, dependantsOf } from "../policy/resource-graph.ts";
import { isWithin, overlaps } from "../resource.ts";

const harmByVerb: Record<Verb, Cost> = {
  read: {},
  create: { money: 0.3 },
  modify: { data: 0.5 },
  delete: { data: 0.8 },
  send: { messages: 0.5 },
  control: { outage: 0.6 },
  unknown: { data: 0.7, outage: 0.7 },
};

/** The share of each harm that is left after taking the effect back. Nothing takes back a disclosure. */
const leftAfter: Record<Effect["recovery"], Cost> = {
  "none-needed": {},
  snapshot: { data: 0.05, outage: 0.5, exposure: 1, money: 0.05, messages: 1 },
  compensation: { data: 0.5, outage: 0.3, exposure: 1, money: 0.5, messages: 0.5 },
  impossible: { data: 1, outage: 1, exposure: 1, money: 1, messages: 1 },
};

export function harmOf(effect: Effect): Cost {
  return effect.harm ?? harmByVerb[effect.verb];
}

/** The cost that is left once the effect's protection is counted. */
export function residualCost(effect: Effect): Cost {
  const harm = harmOf(effect);
  const left = leftAfter[effect.recovery];
  return costFrom((dimension) => Math.min(1, harm[dimension] ?? 0) * (left[dimension] ?? 0));
}

/** The effect as the declared resources see it: backups soften a loss, and harm flows to dependants. */
export function weigh(effect: Effect, graph: readonly DeclaredResource[]): Effect {
  // Confined code is priced on the whole workspace, which says nothing of any one resource in it.
  const isConfined = hasTag(effect, "unreadable") && effect.recovery === "snapshot";
  if (graph.length === 0 || !isChange(effect) || effect.verb === "create" || isConfined) return effect;

  let harm = harmOf(effect);
  const remarks: string[] = [];
  const backup = graph.find((node) => node.backup && isWithin(effect.resource, node.uri))?.backup;
  if (backup && !overlaps(backup, effect.resource)) {
    harm = { ...harm, data: (harm.data ?? 0) / 2 };
    remarks.push(`there is a backup at ${backup}`);
  }
  const backedUp = graph.find((node) => node.backup && overlaps(node.backup, effect.resource));
  if (backedUp) {
    harm = worstOf([harm, { data: 0.95 }]);
    remarks.push(`it is the backup of ${backedUp.uri}`);
  }
  const dependants = dependantsOf(effect.resource, graph);
  if (dependants.length > 0) {
    harm = worstOf([harm, { outage: Math.max(peak(harmOf(effect)), 0.6) }]);
    remarks.push(`${dependants.map((node) => node.uri).join(", ")} would be affected`);
  }
  const critical = [...graph.filter((node) => overlaps(node.uri, effect.resource)), ...dependants].find(
    (node) => node.critical,
  );
  if (critical) {
    harm = worstOf([harm, { outage: 1 }]);
    remarks.push(`${critical.uri} is critical`);
  }
  if (remarks.length === 0) return effect;

  const isCatastrophic = critical && effect.verb === "delete" && effect.recovery !== "snapshot";
  return {
    ...effect,
    harm,
    recovery: critical && effect.recovery === "none-needed" ? "impossible" : effect.recovery,
    note: `${describeEffect(effect)} (${remarks.join("; ")})`,
    tags: isCatastrophic ? [...(effect.tags ?? []), "catastrophic"] : effect.tags,
  };
}

const phraseByVerb: Record<Verb, string> = {
  read: "reads",
  create: "creates",
  modify: "changes",
  delete: "deletes",
  send: "sends to",
  control: "controls",
  unknown: "has unknown effects on",
};

export function describeEffect(effect: Effect): string {
  return effect.note ?? `${phraseByVerb[effect.verb]} ${effect.resource}`;
}
