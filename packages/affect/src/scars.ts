import {
  type AffectReading,
  type AffectSettings,
  type Cost,
  clip,
  costFrom,
  describeAction,
  type EventData,
  type Mark,
  redact,
} from "@qualm/core";
import { type Experience, keyOfStep } from "./attempt.ts";
import { shareLeft } from "./decay.ts";
import { digest } from "./marks.ts";
import { covers, similarity } from "./similarity.ts";

export type StoredScar = EventData<"scar.formed"> & {
  at: number;
  /** What the agent felt as the scar formed. */
  regret: number;
  /** Changes that resemble a rejected one, and that a person has approved since. */
  excused?: Mark[];
};

export type Scar = StoredScar & {
  /** 1 while fresh. */
  strength: number;
};

/** Weaker than this, a scar can't reach τ even at the cap of fear. */
export const weakest = 0.2;
const mostInReading = 3;
const mostExcused = 32;

/** Regret holds a scar at full strength for a while, and slows its fading. */
export function strengthOf({ cause, at, regret }: StoredScar, now: number, { scars }: AffectSettings): number {
  const halfLife = cause === "harmed" ? scars.harmHalfLife : scars.rejectionHalfLife;
  return Math.min(1, (1 + regret / 2) * shareLeft(at, now, halfLife * (1 + regret)));
}

/** Those of the changes that the scar speaks against. */
function objectedTo({ marks, excused = [] }: StoredScar, changes: readonly Mark[]): Mark[] {
  return changes.filter((change) => similarity(marks, [change]) > 0 && !covers(excused, [change]));
}

/**
 * What is left of a scar once a person has approved these changes. A yes to the rejected action takes the no back, and
 * a yes to a like one excuses only that one. Harm stays whole: a harmful command usually exits 0.
 */
export function afterApproval(scar: StoredScar, approved: readonly Mark[]): StoredScar | undefined {
  if (scar.cause !== "rejected") return scar;
  if (covers(approved, scar.marks)) return undefined;
  const excused = objectedTo(scar, approved);
  return excused.length === 0 ? scar : { ...scar, excused: [...(scar.excused ?? []), ...excused].slice(-mostExcused) };
}

/** The scars that the changes resemble most. */
export function scarsTouched(
  scars: readonly StoredScar[],
  marks: readonly Mark[],
  now: number,
  settings: AffectSettings,
): AffectReading["scars"] {
  const touched: { scar: StoredScar; weight: number }[] = [];
  for (const scar of scars) {
    const likeness = similarity(scar.marks, scar.excused ? objectedTo(scar, marks) : marks);
    const weight = likeness > 0 ? likeness * strengthOf(scar, now, settings) : 0;
    if (weight >= weakest) touched.push({ scar, weight });
  }
  return touched
    .sort((a, b) => b.weight - a.weight || b.scar.at - a.scar.at)
    .slice(0, mostInReading)
    .map(({ scar: { id, story, cost }, weight }) => ({
      id,
      story,
      cost: costFrom((dimension) => (cost[dimension] ?? 0) * weight),
    }));
}

function oneLine(text: string, mostCharacters: number): string {
  return clip(redact(text).replace(/\s+/g, " ").trim(), mostCharacters);
}

function storyOf({ agent, action, outcome, story, by }: Experience, now: number): string {
  const when = `On ${new Date(now).toISOString().slice(0, 16).replace("T", " at ")} UTC`;
  const what = `\`${oneLine(describeAction(action), 200)}\``;
  const happened =
    outcome === "harmed"
      ? `${agent} ran ${what}, and ${by ? `${by} reported that ` : ""}it did harm`
      : `${agent} proposed ${what}, and ${by ?? "a person"} rejected it`;
  const sentence = `${when}, ${happened}${story?.trim() ? `: ${oneLine(story, 400)}` : ""}`;
  return /[.!?]$/.test(sentence) ? sentence : `${sentence}.`;
}

/** The scar that an experience leaves, if any. */
export function scarFrom(
  experience: Experience,
  marks: Mark[],
  cost: Cost,
  now: number,
): EventData<"scar.formed"> | undefined {
  const { agent, run, outcome: cause } = experience;
  if (marks.length === 0 || (cause !== "harmed" && cause !== "rejected")) return undefined;
  // A person who rejects `date > log; git push --force` objects to the push.
  const exposed = cause === "rejected" ? marks.filter((mark) => mark.exposed) : [];
  const id = `scar-${digest(`${keyOfStep(experience)}/${cause}`)}`;
  return { id, agent, run, cause, story: storyOf(experience, now), marks: exposed.length > 0 ? exposed : marks, cost };
}
