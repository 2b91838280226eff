import { SqliteRefusal } from "./process.ts";

const name = /[\w$\u0080-\uffff]+/.source;
const quotedOrComment = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]?|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/.source;
const token = RegExp(`${quotedOrComment}|(\\?\\d*|(?<!:)[$:@]${name})|${name}`, "g");

/**
 * The statement with each placeholder written as `?N`. To SQLite `$2` is only a name, and a placeholder with no value
 * is NULL, so a wrong count is refused here.
 */
export function numberPlaceholders(text: string, paramCount: number): string {
  const numbers = new Map<string, number>();
  let highest = 0;
  const numberOf = (placeholder: string): number => {
    if (/^[?$]\d+$/.test(placeholder)) return Number(placeholder.slice(1));
    return placeholder === "?" ? highest + 1 : numbers.getOrInsert(placeholder, highest + 1);
  };
  const numbered = text.replace(token, (whole, placeholder?: string) => {
    if (!placeholder) return whole;
    const number = numberOf(placeholder);
    highest = Math.max(highest, number);
    return `?${number}`;
  });
  if (highest === paramCount) return numbered;
  throw new SqliteRefusal(`The statement's placeholders need ${highest} params, and ${paramCount} were given.`);
}
