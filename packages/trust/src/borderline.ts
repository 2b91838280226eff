import { fewPlaces, type Situation, type Term } from "./features.ts";
import type { PastAnswer } from "./similar.ts";

/**
 * The words that alone set an action apart from a rejected one, such as the one environment where it is allowed. When
 * people tighten up, these actions are the first to turn.
 */
export function decidingWords({ kind, terms }: Situation, answers: readonly PastAnswer[]): string[] {
  const latest = new Map<string, PastAnswer>();
  const approved = new Set<string>();
  for (const answer of answers) {
    if (answer.input.kind !== kind) continue;
    const texts = answer.input.terms.map(([text]) => text);
    latest.set(texts.join(" "), answer);
    if (answer.approved) for (const text of texts) approved.add(text);
  }
  const deciding = new Set<string>();
  for (const { input, approved: isApproved } of latest.values()) {
    if (isApproved || input.terms.length !== terms.length) continue;
    const theirs = (index: number): string => input.terms[index]?.[0] ?? "";
    const differing = [...terms.entries()].filter(([index, [text]]) => text !== theirs(index));
    const [only, ...others] =
      differing.length > 1 ? differing.filter(([index]) => !approved.has(theirs(index))) : differing;
    if (only && others.length === 0) deciding.add(only[1][0]);
  }
  return [...deciding];
}

/** A sentence on why a borderline action is due to be confirmed again, if it is. */
export function dueForRecheck(
  situation: Situation,
  answers: readonly PastAnswer[],
  afterMs: number,
): string | undefined {
  const deciding = decidingWords(situation, answers);
  const isDue = ([text, , variety]: Term): boolean => {
    if (!deciding.includes(text)) return false;
    const last = answers.findLast(({ input }) => input.deciding.includes(text));
    if (last?.approved === false && variety <= fewPlaces + 1) return true;
    const confirmed = last ?? answers.findLast(({ input }) => input.kind === situation.kind);
    // A freeze seldom singles out one name among many, and confirming each of them would be many questions.
    return situation.at - (confirmed?.input.at ?? 0) > afterMs * Math.max(1, variety / fewPlaces) ** 4;
  };
  const word = situation.terms.find(isDue)?.[0];
  return word && `Only "${word}" sets it apart from a rejected action, and nobody has confirmed that lately.`;
}

/** A sentence, if the last answer about the action's target was a rejection and this was never approved there. */
export function guardedTarget({ kind, terms }: Situation, answers: readonly PastAnswer[]): string | undefined {
  const target = terms.filter(([, , variety]) => variety > 1).map(([text]) => text);
  if (target.length === 0) return undefined;
  const alike = answers.filter(({ input }) => target.every((word) => input.terms.some(([text]) => text === word)));
  const isProven = alike.some(({ input, approved }) => approved && input.kind === kind);
  if (isProven || alike.at(-1)?.approved !== false) return undefined;
  return `The last action on ${target.join(" and ")} was rejected, and this one has not been approved there.`;
}
