import type { A_Expr, Node } from "libpg-query";
import { contains, namesOf } from "./tree.ts";

function shapeOf(node: Node | undefined): string {
  return JSON.stringify(node, (key, value) => (key === "location" ? undefined : value));
}

function constantOf(node: Node | undefined): string | number | undefined {
  if (!node || !("A_Const" in node)) return undefined;
  const { ival, fval, sval, boolval } = node.A_Const;
  if (sval) return sval.sval ?? "";
  return ival || fval || boolval ? Number(ival?.ival ?? fval?.fval ?? boolval?.boolval ?? 0) : undefined;
}

function comparisonTruth({ kind, name, lexpr, rexpr }: A_Expr): boolean | undefined {
  const operator = namesOf(name).at(-1) ?? "";
  const [left, right] = [constantOf(lexpr), constantOf(rexpr)];
  if (/^~~\*?$/.test(operator) && /^%+$/.test(String(right))) return true;
  if (kind !== "AEXPR_OP" || !/^(=|<>|[<>]=?)$/.test(operator)) return undefined;
  if (shapeOf(lexpr) === shapeOf(rexpr)) return operator.includes("=");
  if (left === undefined || right === undefined) return undefined;
  return operator.includes(left < right ? "<" : left > right ? ">" : "=");
}

/** The value that a condition has for every row, or undefined if that depends on the row. */
function truthOf(node: Node | undefined): boolean | undefined {
  if (!node) return true;
  if ("A_Const" in node) return ![undefined, 0, "0", "f", "false"].includes(constantOf(node));
  if ("A_Expr" in node) return comparisonTruth(node.A_Expr);
  if (!("BoolExpr" in node)) return undefined;
  const truths = (node.BoolExpr.args ?? []).map(truthOf);
  if (node.BoolExpr.boolop === "NOT_EXPR") return truths[0] === undefined ? undefined : !truths[0];
  const deciding = node.BoolExpr.boolop === "OR_EXPR";
  if (truths.includes(deciding)) return deciding;
  return truths.includes(undefined) ? undefined : !deciding;
}

/** Whether a WHERE is missing, always true, or blind to the row, so that it picks all rows or none. */
export function picksEveryRow(where: Node | undefined): boolean {
  return truthOf(where) ?? !contains(where, ["ColumnRef", "CurrentOfExpr"]);
}
