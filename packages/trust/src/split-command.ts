export interface SplitCommand {
  /** Programs, subcommands, flags, operators and signs, in order. */
  shape: string[];
  /** Everything else, each with its position. */
  operands: [position: number, text: string][];
}

const tokenPattern = /(?:"[^"]*"|'[^']*'|[^\s;&|<>()`])+|[;&|<>()`\n]+/g;
const operatorPattern = /^[;&|<>()`\n]/;
const flagPattern = /^--?[a-z][\w-]*/i;
const barePattern = /^[a-z][a-z-]*$/;
/** A sign can change everything: `+main` forces a push, `:main` deletes, and `/` is not `.`. */
const signPattern = /^["']?([+:/~$@!]|\.$)/;

/** Sorts a command line's tokens by their look, which works for any program. What it does is in its effects. */
export function splitCommand(command: string): SplitCommand {
  const tokens = command.trim().match(tokenPattern) ?? [];
  const split: SplitCommand = { shape: [], operands: [] };
  let awaited: "program" | "subcommand" | undefined = "program";
  for (const [position, token] of tokens.entries()) {
    const flag = flagPattern.exec(token)?.[0];
    if (operatorPattern.test(token)) {
      split.shape.push(token);
      awaited = /^[<>]/.test(token) ? undefined : "program";
    } else if (awaited === "program" && !token.includes("=")) {
      split.shape.push(token);
      awaited = "subcommand";
    } else if (awaited === "subcommand" && isSubcommand(tokens, position, split.shape.at(-1))) {
      split.shape.push(token);
      awaited = undefined;
    } else {
      const sign = /\$\(|`/.test(token) ? token : (flag ?? signPattern.exec(token)?.[1]);
      if (sign) split.shape.push(sign);
      split.operands.push([position, token.slice(flag ? flag.length + 1 : 0)]);
    }
  }
  return split;
}

/** A bare word straight after the program, or one past its options that is followed by something to act on. */
function isSubcommand(tokens: readonly string[], position: number, lastOfShape: string | undefined): boolean {
  const [before = "", token = "", after = "-"] = tokens.slice(position - 1, position + 2);
  if (!barePattern.test(token)) return false;
  // The last of the shape is then either the program, or a flag whose value this is.
  if (before === lastOfShape) return !before.startsWith("-");
  return !after.startsWith("-") && !operatorPattern.test(after);
}
