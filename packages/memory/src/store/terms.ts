import { stemmer } from "stemmer";

const commonWords = new Set(
  `a an and are as at be but by can do for from had has have how i if in into is it its my no not of on or our so than that
  the their them then there these they this to was we were what when which will with you your`.split(/\s+/),
);
const longestTerm = 40;

/** The distinct stems of a text's words, without the commonest. */
export function termsOf(text: string): string[] {
  const words =
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? [];
  return [
    ...new Set(words.filter((word) => !commonWords.has(word)).map((word) => stemmer(word.slice(0, longestTerm)))),
  ];
}
