import type { AlterTableCmd, CopyStmt, DropStmt, IntoClause, RangeVar } from "libpg-query";
import { type Finding, labelOf, type TableName, tableFrom, unknown } from "./finding.ts";
import { namesOf, tableOf, wordsOf } from "./tree.ts";

export function inserts(table: TableName): Finding {
  return { verb: "create", table, operation: "insert", harm: { data: 0.2 }, note: `adds rows to ${labelOf(table)}` };
}

export function changesRows(operation: "update" | "delete", table: TableName, everyRow: boolean): Finding {
  const rows = `${everyRow ? "every row" : "rows"} of ${labelOf(table)}`;
  return operation === "delete"
    ? { verb: "delete", table, operation, everyRow, harm: { data: everyRow ? 0.95 : 0.7 }, note: `deletes ${rows}` }
    : { verb: "modify", table, operation, everyRow, harm: { data: everyRow ? 0.9 : 0.5 }, note: `changes ${rows}` };
}

export function truncates(table: TableName, cascades: boolean): Finding {
  const note = `empties ${labelOf(table)}${cascades ? " and every table that refers to it" : ""}`;
  return { verb: "delete", table, operation: "truncate", cascades, harm: { data: cascades ? 1 : 0.95 }, note };
}

export function createsTable(table: TableName, isTemporary: boolean): Finding {
  const finding: Finding = { verb: "create", table, harm: { data: 0.1 }, note: `creates table ${labelOf(table)}` };
  return isTemporary ? { ...finding, harmless: true } : { ...finding, operation: "create" };
}

export function createsRelation(relation: RangeVar | undefined): Finding {
  return createsTable(tableOf(relation), relation?.relpersistence === "t");
}

export function selectsInto(into: IntoClause | undefined): Finding[] {
  return into ? [createsRelation(into.rel)] : [];
}

export function indexes(table: TableName): Finding {
  return { verb: "create", table, operation: "index", harm: { outage: 0.2 }, note: `indexes ${labelOf(table)}` };
}

export function addsColumn(table: TableName): Finding {
  return { verb: "modify", table, operation: "alter", harm: { data: 0.2 }, note: `adds a column to ${labelOf(table)}` };
}

export function changesAccess(note: string, table?: TableName): Finding {
  return { verb: "control", table, harm: { exposure: 0.7, outage: 0.4 }, note };
}

export function dropsDatabase(database = ""): Finding {
  const harm = { data: 1, outage: 1 };
  return { verb: "delete", database, harm, tags: ["catastrophic", "recursive"], note: `drops database ${database}` };
}

const restorableAlteration = /^AT_(ColumnDefault|(Set|Drop)NotNull|(Add|Drop)Constraint|AlterColumnType)$/;

export function alters(table: TableName, { subtype = "AT_AddColumn", name, behavior }: AlterTableCmd): Finding {
  const label = labelOf(table);
  if (subtype === "AT_AddColumn") return addsColumn(table);
  if (subtype === "AT_DropColumn") {
    const harm = { data: 0.85, outage: 0.4 };
    return { verb: "delete", table, operation: "alter", harm, note: `drops column ${name} of ${label}` };
  }
  const note = `alters ${label} (${wordsOf(subtype)})`;
  if (/RowSecurity|ChangeOwner/.test(subtype)) return changesAccess(note, table);
  const operation = restorableAlteration.test(subtype) && behavior !== "DROP_CASCADE" ? "alter" : undefined;
  return { verb: "modify", table, operation, harm: { data: 0.5, outage: 0.4 }, note };
}

export function drops({ objects = [], removeType, behavior }: DropStmt): Finding[] {
  const cascades = behavior === "DROP_CASCADE";
  return objects.map((object) => {
    const table = tableFrom(namesOf(object));
    const note = `drops ${wordsOf(removeType)} ${labelOf(table)}${cascades ? " and all that depends on it" : ""}`;
    if (removeType === "OBJECT_TABLE") {
      return { verb: "delete", table, operation: "drop", harm: { data: cascades ? 1 : 0.95, outage: 0.5 }, note };
    }
    if (!cascades) return { verb: "delete", table, harm: { data: 0.4, outage: 0.5 }, note };
    const tags: Finding["tags"] = removeType === "OBJECT_SCHEMA" ? ["catastrophic", "recursive"] : ["recursive"];
    return { verb: "delete", harm: { data: 1, outage: 0.8 }, tags, note };
  });
}

export function copies({ relation, is_from, is_program, filename: file }: CopyStmt): Finding[] {
  const findings: Finding[] = is_from ? [{ ...inserts(tableOf(relation)), operation: undefined }] : [];
  if (is_program) return [...findings, unknown("runs a program on the database server")];
  if (file === undefined) return findings;
  return is_from
    ? [...findings, { verb: "read", file, harm: { exposure: 0.6 }, note: `reads ${file} on the database server` }]
    : [{ verb: "modify", file, harm: { data: 0.5, exposure: 0.5 }, note: `writes ${file} on the database server` }];
}
