import type { ExplainStmt, Node } from "libpg-query";
import * as changes from "./changes.ts";
import { picksEveryRow } from "./condition.ts";
import { type Finding, labelOf, type SqlDialect, type SqlStatement, tableFrom, unknown } from "./finding.ts";
import { findingsOfCall } from "./functions.ts";
import { type NodeKind, type NodeOf, namesOf, tableOf, wordsOf } from "./tree.ts";

const deepestNesting = 1000;

const harmlessSetting =
  /^(\w+_timeout|search_path|timezone|datestyle|application_name|client_(encoding|min_messages)|\w*work_mem|enable_\w+|jit)$/i;
const credentialTable = /^(pg_(authid|shadow|user_mappings?)|mysql\.user)$/;

function upkeep(note: string): Finding[] {
  return [{ verb: "modify", harmless: true, note }];
}

function locks(note: string): Finding[] {
  return [{ verb: "control", harm: { outage: 0.5 }, note }];
}

function creates(what: string, replaces = false): Finding[] {
  return [{ verb: replaces ? "modify" : "create", harm: { data: replaces ? 0.5 : 0.1 }, note: `defines ${what}` }];
}

const nothing = (): Finding[] => [];
const access = (): Finding[] => [changes.changesAccess("changes who may do what in the database")];

/** What each kind of node does by itself. A statement that is not listed is unknown. */
const readers: { [Kind in NodeKind]?: (node: NodeOf<Kind>, dialect: SqlDialect) => Finding[] } = {
  FuncCall: ({ funcname }, dialect) => findingsOfCall(tableFrom(namesOf(funcname)), dialect),
  RangeVar: (relation) =>
    credentialTable.test(labelOf(tableOf(relation)).replace("pg_catalog.", ""))
      ? [{ verb: "read", harm: { exposure: 0.7 }, tags: ["secret"], note: "reads the database's credentials" }]
      : [],
  // In a UNION the INTO sits on the leftmost arm, which is not wrapped as a node.
  SelectStmt: function select({ intoClause, larg }): Finding[] {
    return larg ? select(larg) : changes.selectsInto(intoClause);
  },
  InsertStmt: ({ relation, onConflictClause }) => [
    changes.inserts(tableOf(relation)),
    ...(onConflictClause?.action === "ONCONFLICT_UPDATE"
      ? [changes.changesRows("update", tableOf(relation), false)]
      : []),
  ],
  UpdateStmt: (node) => [changes.changesRows("update", tableOf(node.relation), picksEveryRow(node.whereClause))],
  DeleteStmt: (node) => [changes.changesRows("delete", tableOf(node.relation), picksEveryRow(node.whereClause))],
  MergeStmt: ({ relation, mergeWhenClauses = [] }) =>
    mergeWhenClauses.flatMap((clause) => {
      const command = "MergeWhenClause" in clause ? clause.MergeWhenClause.commandType : undefined;
      if (command === "CMD_INSERT") return changes.inserts(tableOf(relation));
      return changes.changesRows(command === "CMD_DELETE" ? "delete" : "update", tableOf(relation), false);
    }),
  TruncateStmt: ({ relations = [], behavior }) =>
    relations.flatMap((node) =>
      "RangeVar" in node ? changes.truncates(tableOf(node.RangeVar), behavior === "DROP_CASCADE") : [],
    ),
  CreateStmt: ({ relation, inhRelations, partspec }) => [
    { ...changes.createsRelation(relation), ...((inhRelations || partspec) && { operation: undefined }) },
  ],
  CreateTableAsStmt: ({ into, objtype }) =>
    objtype === "OBJECT_TABLE" ? changes.selectsInto(into) : creates("a materialized view"),
  IndexStmt: ({ relation, concurrent }) => [
    { ...changes.indexes(tableOf(relation)), ...(concurrent && { operation: undefined }) },
  ],
  AlterTableStmt: ({ relation, cmds = [] }) =>
    cmds.flatMap((node) => ("AlterTableCmd" in node ? changes.alters(tableOf(relation), node.AlterTableCmd) : [])),
  RenameStmt: ({ relation, renameType, subname, newname }) => [
    {
      verb: "modify",
      table: relation && tableOf(relation),
      database: renameType === "OBJECT_DATABASE" ? subname : undefined,
      harm: { outage: 0.6 },
      note: `renames ${wordsOf(renameType)} ${subname ?? relation?.relname ?? "object"} to ${newname}`,
    },
  ],
  DropStmt: changes.drops,
  DropdbStmt: ({ dbname }) => [changes.dropsDatabase(dbname)],
  DropOwnedStmt: () => [
    { verb: "delete", harm: { data: 1 }, tags: ["catastrophic", "recursive"], note: "drops all that a role owns" },
  ],
  CopyStmt: changes.copies,
  CreatedbStmt: ({ dbname }) => [{ verb: "create", database: dbname, note: `creates database ${dbname}` }],
  AlterDatabaseStmt: ({ dbname }) => [{ verb: "control", database: dbname, note: `reconfigures database ${dbname}` }],
  AlterDatabaseSetStmt: ({ dbname }) => [
    { verb: "control", database: dbname, note: `reconfigures database ${dbname}` },
  ],
  AlterSystemStmt: () => [{ verb: "control", harm: { outage: 0.8 }, note: "changes the server's configuration" }],
  ViewStmt: ({ view, replace }) => creates(`view ${view?.relname}`, replace),
  CreateSchemaStmt: ({ schemaname }) => creates(`schema ${schemaname}`),
  CreateSeqStmt: () => creates("a sequence"),
  CreateEnumStmt: () => creates("a type"),
  CommentStmt: () => creates("a comment", true),
  DoStmt: () => [unknown("runs a block of procedural code")],
  CallStmt: ({ funccall }) => [unknown(`calls procedure ${namesOf(funccall?.funcname).join(".")}`)],
  GrantStmt: access,
  GrantRoleStmt: access,
  CreateRoleStmt: access,
  AlterRoleStmt: access,
  DropRoleStmt: access,
  AlterOwnerStmt: access,
  AlterDefaultPrivilegesStmt: access,
  CreatePolicyStmt: access,
  AlterPolicyStmt: access,
  NotifyStmt: ({ conditionname }) => [{ verb: "send", harm: { messages: 0.3 }, note: `notifies ${conditionname}` }],
  VacuumStmt: ({ options = [] }) =>
    options.some((option) => "DefElem" in option && option.DefElem.defname === "full")
      ? locks("locks tables while it rewrites them")
      : upkeep("tidies storage and statistics"),
  ReindexStmt: () => locks("locks tables while it rebuilds their indexes"),
  ClusterStmt: () => locks("locks tables while it rewrites them"),
  LockStmt: () => locks("locks a table"),
  RefreshMatViewStmt: () => creates("a materialized view's rows anew", true),
  VariableSetStmt: ({ name = "" }) =>
    harmlessSetting.test(name) ? [] : [unknown(`changes the setting ${name}, which can alter what statements do`)],
  TransactionStmt: ({ gid }) => (gid === undefined ? [] : [unknown("handles a prepared transaction")]),
  VariableShowStmt: nothing,
  ExplainStmt: nothing,
  DeclareCursorStmt: nothing,
  FetchStmt: nothing,
  ClosePortalStmt: nothing,
};

function analyses({ options = [] }: ExplainStmt): boolean {
  return options.some((option) => {
    if (!("DefElem" in option) || option.DefElem.defname !== "analyze") return false;
    return !/^(false|off)$/i.test(namesOf(option.DefElem.arg)[0] ?? "");
  });
}

/** Visits every node, since a write or a call can hide in any expression. */
function collect(tree: object, dialect: SqlDialect, findings: Finding[], depth: number): void {
  if (depth > deepestNesting) throw new RangeError("it is nested too deeply");
  for (const [kind, node] of Object.entries(tree)) {
    if (typeof node !== "object" || node === null) continue;
    if (kind === "ExplainStmt" && !analyses(node)) continue;
    const reader = readers[kind as NodeKind];
    if (reader) findings.push(...reader(node as never, dialect));
    else if (/^[A-Z]\w+Stmt$/.test(kind)) findings.push(unknown(`runs ${wordsOf(kind).toUpperCase()}`));
    collect(node, dialect, findings, depth + 1);
  }
}

function steeringOf(node: Node): SqlStatement["steers"] {
  if ("VariableSetStmt" in node) return "setting";
  if (!("TransactionStmt" in node)) return undefined;
  const { kind, options, chain } = node.TransactionStmt;
  if (options || chain) return "transaction";
  if (kind === "TRANS_STMT_BEGIN" || kind === "TRANS_STMT_START") return "begin";
  return kind === "TRANS_STMT_COMMIT" ? "commit" : "transaction";
}

/** Splits and reads text in Postgres's own grammar. Throws if it does not parse. */
export async function readPostgres(text: string, dialect: SqlDialect): Promise<SqlStatement[]> {
  const { parse } = await import("libpg-query");
  const { stmts = [] } = await parse(text);
  // The parser counts in bytes.
  const bytes = Buffer.from(text);
  return stmts.flatMap(({ stmt, stmt_location: start = 0, stmt_len: length }) => {
    if (!stmt) return [];
    const findings: Finding[] = [];
    collect(stmt, dialect, findings, 0);
    return { text: bytes.toString("utf8", start, length && start + length), steers: steeringOf(stmt), findings };
  });
}
