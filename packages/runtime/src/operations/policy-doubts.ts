import { effectSchema, type Policy, tags, verbs } from "@qualm/core";
import { suggest } from "@qualm/planner";

const quoted = String.raw`(?:"[^"\\]*"|'[^'\\]*')`;
const comparedWith = String.raw`\s*(?:[!=]=\s*(${quoted})|in\s*\[([^\]]*)\])`;
/** An effect is a macro's variable, so it is one name that is not `args`. */
const effect = String.raw`(?<![\w.])(?!args\b)\w+`;

const vocabularies: [kind: string, pattern: string, known: readonly string[]][] = [
  ["verb", String.raw`${effect}\.verb${comparedWith}`, verbs],
  ["recovery", String.raw`${effect}\.recovery${comparedWith}`, effectSchema.shape.recovery.options],
  ["tag", String.raw`(${quoted})\s*in\s+${effect}\.tags\b`, tags],
];

/** The words in a policy's conditions that can match nothing. CEL accepts them, and the rule is then silently idle. */
export function doubtsAbout({ rules, trust }: Policy, tools: readonly string[]): string[] {
  return [...rules, ...trust.ceilings].flatMap(({ id, when }) => {
    const doubt = (kind: string, word: string, known: readonly string[]): string =>
      `The condition of ${id} names the ${kind} ${JSON.stringify(word)}, which never occurs; ${suggest(word, known)}`;
    const unknownWords = vocabularies.flatMap(([kind, pattern, known]) =>
      wordsIn(when, pattern)
        .filter((word) => !known.includes(word))
        .map((word) => doubt(kind, word, known)),
    );
    // Other programs bring tools of their own, so only a known one in another case is surely a slip.
    const miscasedTools = wordsIn(when, String.raw`(?<![\w.])tool${comparedWith}`)
      .filter((word) => !tools.includes(word) && tools.includes(word.toLowerCase()))
      .map((word) => doubt("tool", word, tools));
    return [...unknownWords, ...miscasedTools];
  });
}

function wordsIn(condition: string, pattern: string): string[] {
  return [...condition.matchAll(new RegExp(pattern, "g"))]
    .flatMap(([, one, list]) => (one ?? list)?.match(new RegExp(quoted, "g")) ?? [])
    .map((word) => word.slice(1, -1));
}
