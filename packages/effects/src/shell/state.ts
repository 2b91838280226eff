import type { SyntaxNode } from "unbash";
import { derivedFrom, gap } from "./gaps.ts";
import { limits } from "./limits.ts";

export interface Variable {
  /** Undefined once it is unset. */
  value: string | undefined;
  exported: boolean;
  items?: readonly string[];
}

/** One state that the shell may be in. Never changed in place, so that branches can share it. */
export interface State {
  readonly cwd: string;
  readonly inherited: Readonly<Record<string, string>>;
  readonly variables: ReadonlyMap<string, Variable>;
  readonly functions: ReadonlyMap<string, SyntaxNode>;
  /** `$0`, `$1` and so on. */
  readonly parameters: readonly string[];
  /** Variables may have been set that the analysis didn't see. */
  readonly hasUnseenVariables?: boolean;
  /** The resource of the other machine or container that this shell runs on. */
  readonly host?: string;
  /** It runs a package script or a recipe, so a program that isn't known is one of the project's own tools. */
  readonly isInProject?: boolean;
  /** The command was picked out of another language's code, so only grave findings count. */
  readonly isGuess?: boolean;
}

/** The states after a command, by its exit status, and what it printed. */
export interface Flow {
  ok: State[];
  failed: State[];
  output: string;
}

export function either(state: State, output = ""): Flow {
  return { ok: [state], failed: [state], output };
}

export function statesOf(flow: Flow): State[] {
  return distinct([...flow.ok, ...flow.failed]);
}

export function lookUp(state: State, name: string): string | undefined {
  const variable = state.variables.get(name);
  if (variable) return variable.value;
  if (name === "PWD") return state.cwd;
  if (Object.hasOwn(state.inherited, name)) return state.inherited[name];
  return state.hasUnseenVariables ? gap.anything : undefined;
}

export function assign(state: State, name: string, change: Partial<Variable>): State {
  const exported = state.variables.get(name)?.exported ?? Object.hasOwn(state.inherited, name);
  const variable = { value: lookUp(state, name), exported, ...change };
  return { ...state, variables: new Map(state.variables).set(name, variable) };
}

/** The state that a program started from this shell begins in. */
export function childOf(state: State, parameters: readonly string[] = state.parameters): State {
  const kept = [...state.variables].filter(([name, { exported }]) => exported || Object.hasOwn(state.inherited, name));
  const variables = new Map(kept.map(([name, each]) => [name, each.exported ? each : { ...each, value: undefined }]));
  return { ...state, variables, parameters };
}

export function elsewhere(state: State, host: string): State {
  const blank = { inherited: {}, variables: new Map(), functions: new Map(), parameters: ["sh"] };
  return { ...blank, cwd: "/~", hasUnseenVariables: true, host, isGuess: state.isGuess };
}

export function distinct(states: readonly State[]): State[] {
  const unique = states.length < 2 ? [...states] : [...new Set(states)];
  return unique.length > limits.states ? [merge(unique)] : unique;
}

/** One state that covers all of these. It is the first of them, if that already does. */
export function merge(states: readonly State[]): State {
  return states.reduce((merged, state) => {
    let result = merged;
    if (state.cwd !== merged.cwd && merged.cwd !== gap.anything) result = { ...result, cwd: gap.anything };
    if (state.hasUnseenVariables && !merged.hasUnseenVariables) result = { ...result, hasUnseenVariables: true };
    if (state.functions !== merged.functions) {
      result = { ...result, functions: new Map([...merged.functions, ...state.functions]) };
    }
    if (state.parameters !== merged.parameters && merged.parameters[1] !== gap.anything) {
      result = { ...result, parameters: merged.parameters.map((each, index) => (index ? gap.anything : each)) };
    }
    for (const name of new Set([...merged.variables.keys(), ...state.variables.keys()])) {
      const [known, other] = [lookUp(merged, name), lookUp(state, name)];
      const value = known === other ? known : cover(known ?? "", other ?? "");
      const hasOtherItems = merged.variables.get(name)?.items?.join() !== state.variables.get(name)?.items?.join();
      if (hasOtherItems && known !== gap.anything) result = assign(result, name, { value: gap.anything });
      else if (value !== known) result = assign(result, name, { value });
    }
    return result;
  });
}

function cover(a: string, b: string): string {
  return [a, b].every((text) => /^[\w\uF8F2]+$/.test(text)) ? gap.name : derivedFrom(a, b);
}
