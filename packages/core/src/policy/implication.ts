import { type ASTNode, parse, serialize } from "@marcbachmann/cel-js";

/**
 * Whether `wider` holds wherever `narrower` does, as far as their form shows. False may only mean that it can't be told.
 */
export function implies(narrower: string, wider: string): boolean {
  return narrower === wider || follows(parse(narrower).ast, parse(wider).ast, { left: mostComparisons });
}

const mostComparisons = 20_000;

function follows(a: ASTNode, b: ASTNode, budget: { left: number }): boolean {
  if (--budget.left < 0) return false;
  if (serialize(a) === serialize(b) || (b.op === "value" && b.args === true)) return true;
  if (a.op === "||") return a.args.every((part) => follows(part, b, budget));
  if (b.op === "&&") return b.args.every((part) => follows(a, part, budget));
  if (b.op === "||" && b.args.some((part) => follows(a, part, budget))) return true;
  if (a.op === "&&") return a.args.some((part) => follows(part, b, budget));
  if (a.op === "!_" && b.op === "!_") return follows(b.args, a.args, budget);
  if (a.op === "rcall" && b.op === "rcall" && a.args[0] === "exists" && b.args[0] === "exists") {
    const [[, listA, [nameA, testA]], [, listB, [nameB, testB]]] = [a.args, b.args];
    return isSame(listA, listB) && isSame(nameA, nameB) && !!testA && !!testB && follows(testA, testB, budget);
  }
  return hasFewerChoices(a, b) || hasHigherBar(a, b);
}

function isSame(a: ASTNode | undefined, b: ASTNode | undefined): boolean {
  return a !== undefined && b !== undefined && serialize(a) === serialize(b);
}

/** `x == 1` or `x in [1, 2]`, against `x in [1, 2, 3]`. */
function hasFewerChoices(a: ASTNode, b: ASTNode): boolean {
  if ((a.op !== "==" && a.op !== "in") || b.op !== "in" || !isSame(a.args[0], b.args[0])) return false;
  const [own, wider] = [a.args[1], b.args[1]];
  const choices = a.op === "==" ? [own] : own.op === "list" && own.args;
  return choices && wider.op === "list" && choices.every((choice) => wider.args.some((each) => isSame(choice, each)));
}

/** `cost > 0.8` against `cost > 0.5`. */
function hasHigherBar(a: ASTNode, b: ASTNode): boolean {
  if ((a.op !== ">" && a.op !== ">=") || (b.op !== ">" && b.op !== ">=") || !isSame(a.args[0], b.args[0])) return false;
  const [own = Number.NaN, wider = Number.NaN] = [a.args[1], b.args[1]].map((bar) =>
    bar.op === "value" && typeof bar.args !== "string" ? Number(bar.args) : undefined,
  );
  return own > wider || (own === wider && b.op === ">=");
}
