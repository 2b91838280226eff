import { forEachChild, type ParameterExpansionPart, type SyntaxNode, type Word, type WordPart } from "unbash";
import { expandBraces } from "./braces.ts";
import { derivedFrom, gap, hasGap, isOpen } from "./gaps.ts";
import { expandGlob } from "./glob.ts";
import { LimitPassed, limits } from "./limits.ts";
import { remove, replace, valuesOf } from "./parameter.ts";
import { escapePattern, unescapePattern } from "./pattern.ts";
import type { Session } from "./session.ts";
import { assign, lookUp, type State } from "./state.ts";

/** A stretch of an expanded word as a pattern, or a boundary between two fields. */
type Piece = { pattern: string; isQuoted: boolean } | "boundary";

const quoted = (text: string): Piece => ({ pattern: escapePattern(text), isQuoted: true });

/** Expands the words of one command as bash does, and analyses the commands inside them. */
export class Expander {
  state: State;
  /** `${name:?}` met an unset variable, so the command doesn't run. */
  aborted = false;
  readonly #session: Session;
  readonly #stdin: string | undefined;

  constructor(session: Session, state: State, stdin?: string) {
    this.#session = session;
    this.state = state;
    this.#stdin = stdin;
  }

  /** The arguments that a word becomes, after braces, splitting and globs. */
  fields(word: Word): string[] {
    this.#session.step();
    if (/^[\w./:,+@%-]+$/.test(word.text)) return [word.text];
    const words = expandBraces(word);
    if (words) return this.#session.nested(() => words.flatMap((each) => this.fields(each)));
    const patterns: (string | undefined)[] = [undefined];
    for (const piece of this.#pieces(word, true)) {
      if (piece === "boundary") patterns.push(undefined);
      else if (piece.isQuoted || piece.pattern) patterns.push((patterns.pop() ?? "") + piece.pattern);
    }
    return patterns.flatMap((pattern) => (pattern === undefined ? [] : expandGlob(pattern, this.state, this.#session)));
  }

  pattern(word: Word): string {
    return joined(this.#pieces(word, false));
  }

  /** The word as one text, as in an assignment. */
  text(word: Word): string {
    return unescapePattern(this.pattern(word));
  }

  /** The body of a here-document. */
  document(parts: readonly WordPart[]): string {
    return unescapePattern(joined(parts.flatMap((part) => this.#part(part, true, false))));
  }

  /** Analyses the commands inside arithmetic or a test, whose own value isn't needed. */
  visit(node: SyntaxNode): void {
    if (node.type === "Script") this.#session.interpreter.substitute(node, this.state, this.#stdin);
    else this.#session.nested(() => forEachChild(node, (child) => this.visit(child)));
    const isAssignment = node.type === "ArithmeticBinary" && /^([-+*/%&|^]|<<|>>)?=$/.test(node.operator);
    const isStep = node.type === "ArithmeticUnary" && /\+\+|--/.test(node.operator);
    const target = isAssignment ? node.left : isStep ? node.operand : undefined;
    if (target?.type === "ArithmeticWord") this.state = assign(this.state, target.value, { value: gap.name });
  }

  #pieces(word: Word, splits: boolean): Piece[] {
    const { text, value, pos, end } = word;
    const parts = word.parts ?? [{ type: "Literal", text, value, pos, end }];
    return parts.flatMap((part, index) => {
      if (part.type !== "Literal" || index > 0) return this.#part(part, false, splits);
      const [start, before = "", user = ""] = /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(part.text) ?? [];
      if (!start || (start === part.text && parts.length > 1)) return [quoted(part.value)];
      return [quoted(before + this.#homeOf(user) + part.value.slice(start.length))];
    });
  }

  #homeOf(user: string): string {
    if (user === "") return this.state.host ? "/~" : (lookUp(this.state, "HOME") ?? this.#session.accountHome);
    if (user === "+") return this.state.cwd;
    if (user === "-") return lookUp(this.state, "OLDPWD") ?? gap.anything;
    return user === "root" ? "/root" : `/home/${user}`;
  }

  #part(part: WordPart, inQuotes: boolean, splits: boolean): Piece[] {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return [quoted(part.value)];
      case "Glob":
        return [{ pattern: part.text, isQuoted: false }];
      case "BraceExpansion":
        this.visit(part);
        return [quoted(part.text)];
      case "ExtendedGlob":
        this.visit(part);
        return [{ pattern: "*", isQuoted: false }];
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.length === 0 ? [quoted("")] : part.parts.flatMap((each) => this.#part(each, true, splits));
      case "SimpleExpansion":
        return this.#split(valuesOf(this.state, part.text.slice(1)), inQuotes, splits, part.text === "$@");
      case "ParameterExpansion":
        return this.#split(this.#parameter(part), inQuotes, splits, part.parameter === "@" || part.index?.text === "@");
      case "ArithmeticExpansion":
        this.visit(part);
        return [quoted(gap.name)];
      case "CommandExpansion": {
        const output = this.#session.interpreter.substitute(part.script, this.state, this.#stdin);
        return this.#split([output.slice(0, output.search(/(?<!\n)\n*$/))], inQuotes, splits, false);
      }
      case "ProcessSubstitution": {
        const stdin = part.operator === ">" ? derivedFrom(this.#stdin) : this.#stdin;
        return [quoted(this.#session.pipeOf(this.#session.interpreter.substitute(part.script, this.state, stdin)))];
      }
    }
  }

  #split(values: readonly string[], inQuotes: boolean, splits: boolean, isList: boolean): Piece[] {
    if (inQuotes && !isList) return [quoted(values.join(" "))];
    const separators = this.state.variables.get("IFS")?.value ?? " \t\n";
    if (!inQuotes && splits && hasGap(separators)) return [quoted(derivedFrom(...values))];
    const separator = new RegExp(`[${RegExp.escape(separators)}]`);
    const fields = inQuotes || !splits ? values : values.flatMap((value) => value.split(separator));
    return fields.flatMap((field, index): Piece[] => {
      const piece = inQuotes ? quoted(field) : { pattern: field.replaceAll("\\", "\\\\"), isQuoted: false };
      return index === 0 ? [piece] : ["boundary", piece];
    });
  }

  #parameter({ parameter, prefix, index, operation }: ParameterExpansionPart): readonly string[] {
    const key = index && (/^[@*]$/.test(index.text) ? index.text : this.text(index));
    const values = valuesOf(this.state, parameter, key);
    if (prefix) return [prefix === "#" ? gap.name : gap.anything];
    if (!operation) return values;
    switch (operation.type) {
      case "Default": {
        const { operator, operand } = operation;
        const value = values.join(" ");
        const isMissing = values.length === 0 || (operator.startsWith(":") && value === "");
        if (isOpen(value)) return [derivedFrom(value, this.text(operand))];
        if (operator.endsWith("+")) return isMissing ? [] : [this.text(operand)];
        if (!isMissing) return values;
        const fallback = this.text(operand);
        if (operator.endsWith("?")) this.aborted = true;
        if (operator.endsWith("=")) this.state = assign(this.state, parameter, { value: fallback });
        return [fallback];
      }
      case "Remove": {
        const pattern = this.pattern(operation.operand);
        return values.map((value) => remove(value, operation.operator, pattern));
      }
      case "Replace": {
        const [pattern, text] = [this.pattern(operation.pattern), this.text(operation.replacement)];
        return values.map((value) => replace(value, operation.operator, pattern, text));
      }
      default:
        this.visit(operation);
        if (operation.type === "CaseModification" && !operation.operand && operation.operator.length === 2) {
          return values.map((value) => (operation.operator === "^^" ? value.toUpperCase() : value.toLowerCase()));
        }
        // `@P` expands the value as a prompt, which runs the commands in it.
        if (operation.type === "Transform" && operation.operand.text === "P") {
          this.#session.interpreter.script(`: "${values.join(" ")}"`, this.state);
        }
        return [derivedFrom(...values)];
    }
  }
}

function joined(pieces: Piece[]): string {
  const text = pieces.map((piece) => (piece === "boundary" ? " " : piece.pattern)).join("");
  if (text.length > limits.characters) throw new LimitPassed("expands to more text than Qualm reads");
  return text;
}
