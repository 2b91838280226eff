import type { SqlDialect } from "./finding.ts";

/** A statement of another dialect: its text, and its tokens spelled as Postgres would spell them. */
export interface Tokenised {
  text: string;
  tokens: string[];
}

const word = String.raw`[\w\u0080-\uffff][\w$\u0080-\uffff]*`;
const common = String.raw`(?<parameter>\?\d*|(?<!:)[:@$]@?${word})|(?<number>0x[\da-f]+|x'[\da-f]*')|\d*\.?\d+(?:e[+-]?\d+)?(?!\w)|${word}|<=>|[<>=!]=|<>|<<|>>|\|\||->>?|::|\S`;
const backticks = "(?:`[^`]*`)+";

// Each dialect ends comments and strings in its own way, and a statement could hide in the difference.
const standard = new RegExp(
  String.raw`(?<comment>--[^\n]*|/\*[^]*?(?:\*/|$))|(?<text>(?:'[^']*')+)|(?<name>(?:"[^"]*")+|${backticks}|\[[^\][]*\])|${common}`,
  "gi",
);
const mysql = new RegExp(
  String.raw`(?<code>/\*M?!)|(?<comment>(?:--(?=\s|$)|#)[^\n]*|/\*[^]*?(?:\*/|$))|(?<text>(?:'(?:[^'\\]|\\[^])*')+|(?:"(?:[^"\\]|\\[^])*")+)|(?<name>${backticks})|${common}`,
  "gi",
);

function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** The name that a token stands for, whether quoted or bare. */
export function nameOf(token = ""): string {
  const quote = token[0] ?? "";
  if (quote === "[") return token.slice(1, -1);
  return /["'`]/.test(quote) ? token.slice(1, -1).replaceAll(quote + quote, quote) : token;
}

function respell({ 0: token, groups = {} }: RegExpExecArray): string {
  if (groups.code) throw new SyntaxError("it has a comment that MySQL would run");
  if (groups.text) return `'${nameOf(token).replaceAll("'", "''")}'`;
  if (groups.name) return quoteName(nameOf(token));
  if (groups.parameter) return "$1";
  if (groups.number) return "1";
  if (/^["'`[]$/.test(token)) throw new SyntaxError(`a ${token} is never closed`);
  return token.toLowerCase();
}

/** A trigger's body holds semicolons, and ends at `; END`. */
function isInsideTrigger(tokens: readonly string[]): boolean {
  const isTrigger = /^create (temp\w* )?trigger /.test(tokens.slice(0, 4).join(" "));
  return isTrigger && tokens.slice(-2).join(" ") !== "; end";
}

export function tokenise(text: string, dialect: SqlDialect): Tokenised[] {
  const statements: Tokenised[] = [];
  let tokens: string[] = [];
  let [start, end] = [0, 0];
  const finish = (): void => {
    if (tokens.length > 0) statements.push({ text: text.slice(start, end), tokens });
    tokens = [];
  };
  for (const match of text.matchAll(dialect === "mysql" ? mysql : standard)) {
    if (match.groups?.comment) continue;
    if (match[0] === ";" && !isInsideTrigger(tokens)) {
      finish();
      continue;
    }
    if (tokens.length === 0) start = match.index;
    end = match.index + match[0].length;
    tokens.push(respell(match));
  }
  finish();
  return statements;
}
