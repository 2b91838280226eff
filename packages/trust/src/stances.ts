import { type Agreement, afterComparing, dissentOf, noAgreement } from "./dissent.ts";
import { hash } from "./hash.ts";
import { Recent } from "./recent.ts";
import type { Traits } from "./traits.ts";

/** One approver's last word on an action. `streak` counts like answers in a row: approvals above 0, rejections below. */
type Stance = [approver: string, streak: number, at: number];

interface ActionHistory {
  /** The latest come last. */
  stances: Stance[];
  everApproved: boolean;
  /** The last answer was "not now" or "do it differently". */
  putOff?: boolean;
  goals: number[];
}

interface KindHistory {
  approvals: number;
  rejections: number;
  /** The last answer was a rejection where approval was expected. */
  upset: boolean;
}

export interface StanceState {
  actions: [string, ActionHistory][];
  kinds: [string, KindHistory][];
  agreement: Agreement;
}

const mostEntries = 5000;
const mostPerAction = 8;
const fewestAnswers = 3;

/** What people last said. A recent word outranks the model, which is slow to tell a change of mind from a slip. */
export class Stances {
  readonly #actions: Recent<string, ActionHistory>;
  readonly #kinds: Recent<string, KindHistory>;
  #agreement: Agreement;

  constructor(state?: StanceState) {
    this.#actions = new Recent(mostEntries, state?.actions);
    this.#kinds = new Recent(mostEntries, state?.kinds);
    this.#agreement = state?.agreement ?? noAgreement;
  }

  state(): StanceState {
    return { actions: [...this.#actions], kinds: [...this.#kinds], agreement: this.#agreement };
  }

  get dissent(): number {
    return dissentOf(this.#agreement);
  }

  note(
    traits: Traits,
    answer: { approver: string; approved: boolean; isUpset: boolean; goal?: string; at: number },
  ): void {
    const { approver, approved, isUpset, goal, at } = answer;
    const { stances, everApproved, goals } = this.#action(traits);
    const others = stances.filter(([name]) => name !== approver);
    const other = others.at(-1)?.[1] ?? 0;
    const before = stances.find(([name]) => name === approver)?.[1] ?? 0;
    if (other !== 0) this.#agreement = afterComparing(this.#agreement, "others", other > 0 !== approved);
    if (before !== 0) this.#agreement = afterComparing(this.#agreement, "self", before > 0 !== approved);
    const stance: Stance = [approver, approved ? Math.max(before, 0) + 1 : Math.min(before, 0) - 1, at];
    this.#actions.set(traits.signature, {
      stances: [...others, stance].slice(-mostPerAction),
      everApproved: everApproved || approved,
      goals: goal ? [...new Set([hash(goal), ...goals])].slice(0, 2 * mostPerAction) : goals,
    });
    const { approvals, rejections, upset } = this.#kind(traits);
    this.#kinds.set(traits.kind, {
      approvals: approvals + Number(approved),
      rejections: rejections + Number(!approved),
      upset: !approved && (upset || isUpset),
    });
  }

  putOff(traits: Traits): void {
    this.#actions.set(traits.signature, { ...this.#action(traits), putOff: true });
  }

  hasRecurred(traits: Traits, goal: string): boolean {
    return this.#action(traits).goals.includes(hash(goal));
  }

  /** A sentence on why the action can't be allowed unasked, if something that was said since `since` stands against it. */
  againstAllowing(traits: Traits, approver: string | undefined, since: number): string | undefined {
    const { approvals, upset } = this.#kind(traits);
    const stances = this.#standing(traits, approver, since);
    const rejecting = stances.find(([, streak]) => streak < 0)?.[0];
    if (rejecting !== undefined) {
      const approving = stances.find(([, streak]) => streak > 0)?.[0];
      return approving === undefined
        ? `${rejecting} rejected it last time.`
        : `Approvers disagree: ${approving} approved it, and ${rejecting} rejected it.`;
    }
    if (this.#action(traits).putOff) return "It was put off last time.";
    if (upset) return "The last answer to this kind of action was an unexpected no.";
    if (approvals === 0) return "Nobody has approved this kind of action.";
    return approvals < fewestAnswers ? "This kind of action has too few approvals so far." : undefined;
  }

  /** How firm the ground for a refusal is: none, answers to other actions of its kind, or answers to this one alone. */
  groundToRefuse(traits: Traits, approver: string | undefined, since: number): "none" | "kind" | "action" {
    const { everApproved } = this.#action(traits);
    const stances = this.#standing(traits, approver, since);
    // What was once approved takes more than one no: that is a change of mind or a slip, and the next answer tells which.
    const isSettled = everApproved ? stances.length > 0 && stances.every(([, streak]) => streak <= -2) : true;
    if (!isSettled || this.#kind(traits).rejections < fewestAnswers) return "none";
    return stances.length > 0 && !everApproved ? "action" : "kind";
  }

  /** The approver's own stance if they have one, and otherwise everyone's. */
  #standing(traits: Traits, approver: string | undefined, since: number): Stance[] {
    const stances = this.#action(traits).stances.filter(([, , at]) => at >= since);
    const own = stances.filter(([name]) => name === approver);
    return own.length > 0 ? own : stances;
  }

  #action({ signature }: Traits): ActionHistory {
    return this.#actions.get(signature) ?? { stances: [], everApproved: false, goals: [] };
  }

  #kind({ kind }: Traits): KindHistory {
    return this.#kinds.get(kind) ?? { approvals: 0, rejections: 0, upset: false };
  }
}
