import { clip, type Effect, messageOf, type Tag } from "@qualm/core";
import { isProduction } from "../production.ts";
import { readForeign } from "./dialects.ts";
import { type Finding, type SqlDialect, type SqlStatement, unknown } from "./finding.ts";
import { tableResource } from "./resource.ts";
import { readPostgres } from "./statement.ts";
import { tokenise } from "./tokens.ts";

export type { Finding as SqlFinding, SqlDialect, SqlStatement, TableName, TableOperation } from "./finding.ts";
export { labelOf as tableLabel } from "./finding.ts";
export { databaseResource, tableResource } from "./resource.ts";

const mostCharacters = 256 * 1024;

/** The statements of a text, each with what it does. Text that can't be read comes out as one unknown statement. */
export async function readSql(text: string, dialect: SqlDialect): Promise<SqlStatement[]> {
  try {
    if (text.length > mostCharacters) throw new RangeError(`it is longer than ${mostCharacters} characters`);
    if (text.includes("\0")) throw new SyntaxError("it holds a NUL character");
    if (dialect === "postgres") return text.trim() ? await readPostgres(text, dialect) : [];
    return await Promise.all(tokenise(text, dialect).map((statement) => readForeign(statement, dialect)));
  } catch (error) {
    return [{ text, findings: [unknown(`runs SQL that Qualm can't read (${clip(messageOf(error), 120)})`)] }];
  }
}

/** A finding as an effect on `database`, with no protection. */
export function effectOfFinding(finding: Finding, database: string): Effect {
  const { verb, harm, note, table, harmless } = finding;
  const owner = finding.database ? database.replace(/[^/]*$/, () => finding.database ?? "") : database;
  const tags: Tag[] = [...(finding.tags ?? [])];
  if (!database.startsWith("file:") && isProduction(owner)) tags.push("production");
  return {
    verb,
    resource: table ? tableResource(owner, table) : owner,
    recovery: harmless ? "none-needed" : "impossible",
    note,
    ...(harm && { harm }),
    ...(tags.length > 0 && { tags }),
  };
}

/** Without repeats, and never empty: a text that changes nothing reads the database. */
export function summariseSqlEffects(effects: readonly Effect[], database: string): Effect[] {
  const distinct = [...new Map(effects.map((effect) => [JSON.stringify(effect), effect])).values()];
  return distinct.length > 0 ? distinct : [{ verb: "read", resource: database, recovery: "none-needed" }];
}

/** What SQL text would do to a database, from the text alone. */
export async function sqlEffects(text: string, database: { resource: string; dialect: SqlDialect }): Promise<Effect[]> {
  const isCapturable = database.dialect === "postgres" || database.dialect === "sqlite";
  const effects = (await readSql(text, database.dialect))
    .flatMap((statement) => statement.findings)
    .map((finding) => ({
      ...effectOfFinding(finding, database.resource),
      ...(isCapturable &&
        finding.operation && { alternative: "The sql tool captures what it changes, so that it can be undone." }),
    }));
  return summariseSqlEffects(effects, database.resource);
}
