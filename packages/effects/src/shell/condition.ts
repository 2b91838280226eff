import type { TestExpression } from "unbash";
import type { Expander } from "./expander.ts";
import { hasGap } from "./gaps.ts";
import { either, type Flow, type State } from "./state.ts";

/**
 * Decides a comparison of two plain words, so that a script's branch on its argument is followed exactly.
 * Any other test may go either way: files change, and an empty variable may be set where the command really runs.
 */
export function comparison(words: readonly string[], state: State): Flow {
  const [left = "", operator = "", right = ""] = words;
  const isPlain = words.length === 3 && [left, right].every((word) => /^[\w./-]+$/.test(word) && !hasGap(word));
  if (!isPlain || !["=", "==", "!="].includes(operator)) return either(state);
  const holds = (left === right) !== (operator === "!=");
  return { ok: holds ? [state] : [], failed: holds ? [] : [state], output: "" };
}

export function testOutcome(test: TestExpression, expander: Expander): Flow {
  if (test.type !== "TestBinary") return either(expander.state);
  return comparison([expander.text(test.left), test.operator, expander.text(test.right)], expander.state);
}
