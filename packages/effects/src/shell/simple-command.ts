import type { Assignment, Command } from "unbash";
import { builtins } from "./builtins.ts";
import { Call } from "./call.ts";
import { runProgram } from "./dispatch.ts";
import { Expander } from "./expander.ts";
import { derivedFrom, gap } from "./gaps.ts";
import { shellOptions } from "./glob.ts";
import { redirected } from "./redirect.ts";
import type { Session } from "./session.ts";
import { assign, either, type Flow, lookUp, type State } from "./state.ts";
import type { Walker } from "./walker.ts";

function applyAssignment(node: Assignment, expander: Expander, exported?: true): void {
  const { name, value, index, append } = node;
  const exportsAll = expander.state.variables.get(shellOptions)?.value?.includes("allexport");
  const flags = exported || exportsAll ? { exported: true } : {};
  const old = lookUp(expander.state, name);
  if (value.type === "ArrayValue") {
    const before = append ? (expander.state.variables.get(name)?.items ?? (old === undefined ? [] : [old])) : [];
    const isKeyed = value.elements.some(({ text }) => text.startsWith("["));
    const added = value.elements.flatMap((word) => expander.fields(word));
    const items = isKeyed ? [gap.anything] : [...before, ...added];
    expander.state = assign(expander.state, name, { value: items[0], items, ...flags });
    return;
  }
  if (index) expander.text(index);
  const text = (append ? (old ?? "") : "") + expander.text(value);
  expander.state = assign(expander.state, name, { value: index ? gap.anything : text, ...flags });
}

/** Puts back the named variables as they were, once the command or function that they were set for has ended. */
function restoring(flow: Flow, before: State, namesIn: (state: State) => string[], change?: Partial<State>): Flow {
  const restored = new Map<State, State>();
  for (const state of new Set([...flow.ok, ...flow.failed])) {
    const variables = new Map(state.variables);
    for (const name of namesIn(state)) {
      const old = before.variables.get(name);
      if (old) variables.set(name, old);
      else variables.delete(name);
    }
    restored.set(state, { ...state, variables, ...change });
  }
  const restore = (state: State): State => restored.get(state) ?? state;
  return { ok: flow.ok.map(restore), failed: flow.failed.map(restore), output: flow.output };
}

export function runCommand(node: Command, walker: Walker, session: Session, start: State, piped?: string): Flow {
  const expander = new Expander(session, start, piped);
  const words = node.name ? expander.fields(node.name) : [];
  for (const argument of node.args) {
    if (argument.type === "Word") words.push(...expander.fields(argument));
    else {
      if (words[0] === "local") expander.state = markLocal(expander.state, argument.name);
      applyAssignment(argument, expander);
      words.push(argument.name);
    }
  }
  const before = expander.state;
  const assignments = node.prefix.filter((each) => each.type === "Assignment");
  for (const assignment of assignments) applyAssignment(assignment, expander, words.length > 0 || undefined);
  if (expander.aborted) return { ok: [], failed: [], output: "" };

  const { state } = expander;
  return redirected(node.redirects, session, state, piped, (stdin) => {
    // `$(< file)` prints the file.
    if (words.length === 0) return either(state, node.redirects.length > 0 ? (stdin ?? "") : "");
    const call = new Call(session, state, words, stdin);
    const flow = runFunction(call, walker) ?? runInShell(call);
    if (!flow) {
      runProgram(call);
      return either(before, call.output);
    }
    return assignments.length === 0 ? flow : restoring(flow, before, () => assignments.map(({ name }) => name));
  });
}

function runInShell(call: Call): Flow | undefined {
  const [next = ""] = call.args;
  if (["builtin", "command"].includes(call.name) && builtins.has(next)) {
    return runInShell(new Call(call.session, call.state, call.args, call.stdin));
  }
  if (call.name === "printf" && next === "-v") {
    return either(assign(call.state, call.args[1] ?? "", { value: derivedFrom(...call.args) }));
  }
  return builtins.get(call.name)?.(call);
}

/** The variable that lists a function's locals. No shell variable can have this name. */
const locals = "-locals";

function markLocal(state: State, name: string): State {
  return assign(state, locals, { value: `${lookUp(state, locals)} ${name}` });
}

function runFunction(call: Call, walker: Walker): Flow | undefined {
  const { state, session } = call;
  const body = state.functions.get(call.name);
  if (!body) return undefined;
  const inner = assign({ ...state, parameters: [state.parameters[0] ?? "", ...call.args] }, locals, { value: locals });
  const escapes = session.escapes.length;
  const flow = walker.escaping(() => session.nested(() => walker.walk(body, [inner], call.stdin)));
  session.escapes.length = escapes;
  return restoring(flow, state, (end) => lookUp(end, locals)?.split(" ") ?? [], { parameters: state.parameters });
}
