import { addsColumn, changesAccess, changesRows, createsTable, indexes } from "./changes.ts";
import { type Finding, type SqlDialect, type SqlStatement, type TableName, tableFrom, unknown } from "./finding.ts";
import { readPostgres } from "./statement.ts";
import { nameOf, type Tokenised } from "./tokens.ts";

const readingPragma =
  /^(table_x?info|table_list|index_(x?info|list)|foreign_key_(list|check)|(integrity|quick)_check|(database|collation|function|module|pragma)_list|compile_options)$/;
const tidyingPragma = /^(optimize|wal_checkpoint|incremental_vacuum|shrink_memory)$/;
const sessionPragma = /^(foreign_keys|defer_foreign_keys|busy_timeout|cache_size|temp_store|query_only)$/;

/** Words that Postgres reserves, and that elsewhere are ordinary names. */
const reservedInPostgres = /^(user|only|array|both|analyse|variadic|placing|freeze|verbose|symmetric|authorization)$/;

/** Spellings with no counterpart, each with one that has the same effects. They run on text whose quoted parts are masked. */
const respellings: [RegExp, string][] = [
  [/\b(insert|update) (or (replace|ignore|abort|fail|rollback)|ignore|low_priority)\b/g, "$1"],
  [/\breplace into\b/g, "insert into"],
  [/\bon duplicate key update\b/g, "on conflict ( id ) do update set"],
  [/\bon conflict do update\b/g, "on conflict ( id ) do update"],
  [/\blimit (\S+) , (\S+)/g, "limit $2 offset $1"],
  [/^((?:delete|update) .*?)(?: order by [^()]{1,200})? limit \S+$/, "$1"],
  [/ (not )?(glob|regexp|rlike|match) /g, " $1like "],
  [/ is (not )?(?!not |null\b|true\b|false\b|distinct )/g, " is $1distinct from "],
  [/ (char|time|timestamp) \(/g, ' "$1" ('],
  [/ (==|<=>) /g, " = "],
  [/ (indexed by \S+|not indexed|separator \S+)/g, ""],
  [/\binterval (\S+) (second|minute|hour|day|week|month|year)\b/g, "$1"],
  [/^(begin|end|commit) (deferred|immediate|exclusive)\b/, "$1"],
  [/^explain query plan\b/, "explain"],
];

function tableAt(tokens: readonly string[], index: number): TableName {
  const parts = tokens[index + 1] === "." ? [tokens[index], tokens[index + 2]] : [tokens[index]];
  return tableFrom(parts.map(nameOf));
}

function readPragma(tokens: readonly string[]): Omit<SqlStatement, "text"> {
  const [token, ...value] = tokens.slice(tokens[2] === "." ? 3 : 1);
  const name = nameOf(token).toLowerCase();
  if (tidyingPragma.test(name)) return { findings: [{ verb: "modify", harmless: true, note: "tidies storage" }] };
  if (readingPragma.test(name) || value.length === 0) return { findings: [] };
  if (sessionPragma.test(name)) return { steers: "setting", findings: [] };
  return { steers: "setting", findings: [{ verb: "modify", note: `sets the database's ${name}` }] };
}

function opensFile(token: string | undefined, next: string | undefined): Finding {
  if (!token?.startsWith("'") || (next !== undefined && next !== "as")) return unknown("opens a file that it computes");
  return { verb: "modify", file: nameOf(token), note: `opens ${nameOf(token)} for writing` };
}

/** Statements that their first words explain, and whose remainder Postgres's grammar would reject. */
function readByHead(tokens: readonly string[], masked: string): Finding[] | undefined {
  const after = (head: RegExp): TableName | undefined => {
    const words = head.exec(masked)?.[0];
    return words === undefined ? undefined : tableAt(tokens, words.split(" ").length - 1);
  };
  if (/^(show|use) |^desc(ribe)? \S+( \. \S+)?$/.test(masked)) return [];
  if (/^(grant|revoke|(create|alter|drop) user|set password) /.test(masked)) {
    return [changesAccess("changes who may do what in the database")];
  }
  if (tokens[0] === "attach")
    return [opensFile(...(tokens.slice(tokens[1] === "database" ? 2 : 1) as [string, string]))];
  if (/^vacuum (\S+ )?into /.test(masked)) {
    const index = tokens.indexOf("into");
    return [opensFile(tokens[index + 1], tokens[index + 2])];
  }
  if (/^create (temp\w* )?trigger /.test(masked)) return [unknown("defines a trigger, which runs on later changes")];
  if (/\bselect\b/.test(masked)) return undefined;
  const created = after(/^create (temp\w* )?table (if not exists )?/);
  if (created) return [createsTable(created, tokens[1] !== "table")];
  const indexed = after(/^create (unique )?index (if not exists )?\S+ (\. \S+ )?on /);
  if (indexed) return [indexes(indexed)];
  const widened = after(/^alter table (?=\S+ (\. \S+ )?add (?!.*\b(drop|modify|change|rename)\b))/);
  return widened && [addsColumn(widened)];
}

/** Reads one statement of SQLite, MySQL or the like, by way of its nearest Postgres spelling. */
export async function readForeign({ text, tokens }: Tokenised, dialect: SqlDialect): Promise<SqlStatement> {
  if (tokens[0] === "pragma") return { text, ...readPragma(tokens) };
  const masked = tokens.map((token, index) => (/^["']/.test(token) ? `\0${index}` : token)).join(" ");
  const byHead = readByHead(tokens, masked);
  if (byHead) return { text, findings: byHead };

  const respelled = respellings
    .reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), masked)
    .split(" ")
    .map((token) =>
      token.startsWith("\0") ? tokens[Number(token.slice(1))] : token.replace(reservedInPostgres, '"$1"'),
    );
  const parts = await readPostgres(respelled.join(" "), dialect);
  const findings = parts.flatMap((part) => part.findings);
  const target = findings.find((finding) => finding.operation)?.table;
  if (target && /\b(or replace|replace into)\b/.test(masked)) {
    findings.push({ ...changesRows("delete", target, false), note: `replaces rows of ${target.name}` });
  }
  return { text, steers: parts[0]?.steers, findings };
}
