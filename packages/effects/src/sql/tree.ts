import type { Node, RangeVar } from "libpg-query";
import type { TableName } from "./finding.ts";

type KeysOf<Union> = Union extends unknown ? keyof Union : never;
export type NodeKind = KeysOf<Node>;
export type NodeOf<Kind extends NodeKind> = Extract<Node, Record<Kind, unknown>>[Kind];

export function tableOf(relation: RangeVar | undefined): TableName {
  return { schema: relation?.schemaname, name: relation?.relname ?? "" };
}

/** The parts of a dotted name, however the parser wrapped it. */
export function namesOf(node: Node | Node[] | undefined): string[] {
  if (node === undefined) return [];
  if (Array.isArray(node)) return node.flatMap(namesOf);
  if ("String" in node) return [node.String.sval ?? ""];
  if ("List" in node) return namesOf(node.List.items);
  if ("TypeName" in node) return namesOf(node.TypeName.names);
  return "ObjectWithArgs" in node ? namesOf(node.ObjectWithArgs.objname) : [];
}

/** `OBJECT_FOREIGN_TABLE` as "foreign table", `CreateExtensionStmt` as "create extension". */
export function wordsOf(constant = ""): string {
  return constant
    .replace(/^(OBJECT|AT)_|Stmt$/g, "")
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, " ")
    .toLowerCase();
}

/** Whether a node of one of these kinds lies anywhere in the tree. */
export function contains(tree: unknown, kinds: readonly NodeKind[]): boolean {
  if (typeof tree !== "object" || tree === null) return false;
  return kinds.some((kind) => kind in tree) || Object.values(tree).some((child) => contains(child, kinds));
}
