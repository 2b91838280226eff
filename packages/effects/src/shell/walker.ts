import {
  type AndOr,
  type Case,
  type For,
  type If,
  type ParsedScript,
  type Pipeline,
  parse,
  type SyntaxNode,
} from "unbash";
import { Call } from "./call.ts";
import { testOutcome } from "./condition.ts";
import { runProgram } from "./dispatch.ts";
import { Expander } from "./expander.ts";
import { derivedFrom, hasGap } from "./gaps.ts";
import { LimitPassed, limits } from "./limits.ts";
import { matcher } from "./pattern.ts";
import { redirected } from "./redirect.ts";
import type { Interpreter, Session } from "./session.ts";
import { runCommand } from "./simple-command.ts";
import { assign, distinct, either, type Flow, merge, type State, statesOf } from "./state.ts";

const mostLoopPasses = 5;

/** Follows a script through every branch that it may take, keeping each state that the shell may be in. */
export class Walker implements Interpreter {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  script(text: string, state: State, stdin?: string): Flow {
    if (text.length > limits.characters) throw new LimitPassed(`is longer than ${limits.characters} characters`);
    this.#session.step(text.length >> 10);
    const before = this.#session.traps.length;
    const flow = this.walk(parse(text), [state], stdin);
    for (const trap of this.#session.traps.splice(before)) {
      const ends = statesOf(flow);
      for (const end of ends.length > 0 ? ends : [trap.state]) this.#session.nested(() => this.script(trap.text, end));
    }
    return flow;
  }

  substitute(script: ParsedScript | undefined, state: State, stdin?: string): string {
    if (!script) throw new LimitPassed("nests substitutions too deeply to be read");
    return this.walk(script, [state], stdin).output;
  }

  program(call: Call): void {
    runProgram(call);
  }

  walk(node: SyntaxNode, states: readonly State[], stdin: string | undefined): Flow {
    const flows = states.map((state) => {
      this.#session.step();
      return node.type === "Command"
        ? runCommand(node, this, this.#session, state, stdin)
        : this.#compound(node, state, stdin);
    });
    return oneOf(flows);
  }

  #compound(node: SyntaxNode, state: State, stdin: string | undefined): Flow {
    switch (node.type) {
      case "Statement": {
        if (!node.background) return this.walk(node.command, [state], stdin);
        this.#session.jobs.push(JSON.stringify(node.command));
        return either(state, this.walk(node.command, [state], stdin).output);
      }
      case "Script":
      case "CompoundList":
        return this.#session.nested(() => this.#sequence(node, state, stdin));
      case "AndOr":
        return this.#andOr(node, state, stdin);
      case "Pipeline":
        return this.#pipeline(node, state, stdin);
      case "Subshell":
      case "Coproc":
        return either(state, this.walk(node.body, [state], stdin).output);
      case "BraceGroup":
        return this.walk(node.body, [state], stdin);
      case "Redirected":
        return redirected(node.redirects, this.#session, state, stdin, (input) =>
          this.walk(node.command, [state], input),
        );
      case "Function":
        return either({ ...state, functions: new Map(state.functions).set(node.name.value, node.body) });
      case "If":
        return this.#if(node, state, stdin);
      case "Case":
        return this.#case(node, state, stdin);
      case "For":
        return this.#for(node, state, stdin);
      case "Select":
        return this.#for({ ...node, type: "For" }, state, stdin);
      case "While":
        return this.#loop(state, (start) => {
          const clause = this.walk(node.clause, [start], stdin);
          return this.walk(node.body, statesOf(clause), stdin);
        });
      case "ArithmeticFor": {
        const expander = new Expander(this.#session, state, stdin);
        for (const part of [node.initialize, node.test, node.update]) if (part) expander.visit(part);
        return this.#loop(expander.state, (start) => this.walk(node.body, [start], stdin));
      }
      default: {
        const expander = new Expander(this.#session, state, stdin);
        expander.visit(node);
        return node.type === "TestCommand" ? testOutcome(node.expression, expander) : either(expander.state);
      }
    }
  }

  #sequence(node: ParsedScript | Extract<SyntaxNode, { type: "CompoundList" }>, state: State, stdin?: string): Flow {
    let flow = either(state);
    for (const statement of node.commands) {
      const next = this.walk(statement, statesOf(flow), stdin);
      flow = { ...next, output: concatenated(flow.output, next.output) };
    }
    const [error] = (node.type === "Script" && node.errors) || [];
    if (error) new Call(this.#session, state, ["bash"]).unknown(`is not valid shell (${error.message})`);
    return flow;
  }

  #andOr({ commands, operators }: AndOr, state: State, stdin?: string): Flow {
    let flow: Flow = { ok: [state], failed: [], output: "" };
    for (const [index, command] of commands.entries()) {
      const isOr = operators[index - 1] === "||";
      const next = this.walk(command, isOr ? flow.failed : flow.ok, stdin);
      const mayBeSkipped = next.output !== "" && (isOr ? flow.ok.length > 0 : flow.output !== "");
      flow = {
        ok: distinct([...next.ok, ...(isOr ? flow.ok : [])]),
        failed: distinct([...next.failed, ...(isOr ? [] : flow.failed)]),
        output: mayBeSkipped ? derivedFrom(flow.output, next.output) : flow.output + next.output,
      };
    }
    return flow;
  }

  #pipeline({ commands, prefixes }: Pipeline, state: State, stdin?: string): Flow {
    let flow = either(state);
    for (const [index, command] of commands.entries()) flow = this.walk(command, [state], index ? flow.output : stdin);
    if (commands.length > 1) return either(state, flow.output);
    const isNegated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
    return isNegated ? { ...flow, ok: flow.failed, failed: flow.ok } : flow;
  }

  #if(node: If, state: State, stdin?: string): Flow {
    const flows: Flow[] = [];
    let remaining = [state];
    for (const branch of [node, ...node.elif]) {
      const clause = this.walk(branch.clause, remaining, stdin);
      if (clause.ok.length > 0) flows.push(this.walk(branch.then, clause.ok, stdin));
      remaining = clause.failed;
    }
    if (remaining.length === 0) return oneOf(flows);
    return oneOf([
      ...flows,
      node.else ? this.walk(node.else, remaining, stdin) : { ok: remaining, failed: [], output: "" },
    ]);
  }

  #case(node: Case, state: State, stdin?: string): Flow {
    const expander = new Expander(this.#session, state, stdin);
    const word = expander.text(node.word);
    const flows: Flow[] = [];
    let fallsThrough = false;
    for (const item of node.items) {
      const patterns = item.pattern.map((pattern) => expander.pattern(pattern));
      const isUncertain = hasGap(word + patterns.join()) || item.pattern.some(({ text }) => text.includes("("));
      const matches = !isUncertain && patterns.some((pattern) => matcher(pattern)(word));
      if (!isUncertain && !matches && !fallsThrough) continue;
      flows.push(this.walk(item.body, [state, ...(fallsThrough ? flows.flatMap(statesOf) : [])], stdin));
      fallsThrough = item.terminator === ";&" || item.terminator === ";;&";
      if (matches && !fallsThrough) return oneOf(flows);
    }
    return oneOf([...flows, either(state)]);
  }

  #for(node: For, state: State, stdin?: string): Flow {
    const expander = new Expander(this.#session, state, stdin);
    const words = node.wordlist?.flatMap((word) => expander.fields(word)) ?? state.parameters.slice(1);
    let flow = either(expander.state);
    for (const value of words) {
      const pass = (start: State): Flow => this.walk(node.body, [assign(start, node.name.value, { value })], stdin);
      // A word with a gap may stand for any number of words.
      const starts = statesOf(flow);
      const next = oneOf(
        starts.map((start) => (hasGap(value) ? this.#loop(start, pass) : this.escaping(() => pass(start)))),
      );
      flow = { ...next, output: concatenated(flow.output, next.output) };
    }
    return flow;
  }

  /** Repeats a loop's body until its start covers every state that it can come round in. */
  #loop(state: State, pass: (start: State) => Flow): Flow {
    let start = state;
    for (let count = 0; count < mostLoopPasses; count++) {
      const from = start;
      const flow = this.escaping(() => pass(from));
      start = merge([from, ...statesOf(flow)]);
      if (start === from) return either(start, flow.output && derivedFrom(flow.output));
    }
    throw new LimitPassed("has a loop whose variables can't be followed");
  }

  /** Adds the states in which the work may have been left early. */
  escaping(work: () => Flow): Flow {
    const before = this.#session.escapes.length;
    const flow = work();
    const left = this.#session.escapes.slice(before);
    return { ok: distinct([...flow.ok, ...left]), failed: distinct([...flow.failed, ...left]), output: flow.output };
  }
}

function concatenated(before: string, after: string): string {
  return before.length + after.length > limits.characters ? derivedFrom(before, after) : before + after;
}

function oneOf(flows: Flow[]): Flow {
  if (flows.length === 1 && flows[0]) return flows[0];
  const outputs = new Set(flows.map(({ output }) => output));
  return {
    ok: distinct(flows.flatMap(({ ok }) => ok)),
    failed: distinct(flows.flatMap(({ failed }) => failed)),
    output: outputs.size > 1 ? derivedFrom(...outputs) : ([...outputs][0] ?? ""),
  };
}
