import type { ParameterRemoveOperation, ParameterReplaceOperation } from "unbash";
import { derivedFrom, gap, hasGap, isOpen } from "./gaps.ts";
import { isPattern, matcher, unescapePattern } from "./pattern.ts";
import { lookUp, type State } from "./state.ts";

const longestMatched = 1024;

/** Variables that bash sets by itself. */
const automatic =
  /^([?$-]|RANDOM|SRANDOM|SECONDS|EPOCH\w+|LINENO|BASHPID|PPID|E?UID|HOSTNAME|OSTYPE|PIPESTATUS|OPTIND)$/;

/** The values of a parameter: several for `$@` and arrays, none if it is unset. */
export function valuesOf(state: State, name: string, index?: string): readonly string[] {
  if (name === "@" || name === "*") return state.parameters.slice(1);
  if (name === "#") return [state.parameters.some(hasGap) ? gap.name : `${state.parameters.length - 1}`];
  if (name === "!") return [gap.job];
  if (name === "BASH_SOURCE") return [lookUp(state, name) ?? state.parameters[0] ?? ""];
  if (/^\d+$/.test(name)) return state.parameters.slice(Number(name), Number(name) + 1);
  const value = lookUp(state, name);
  if (value === undefined && automatic.test(name)) return [gap.name];
  if (value === undefined && /^(_|BASH\w*|OPTARG|REPLY|FUNCNAME|DIRSTACK)$/.test(name)) return [gap.anything];
  const items = state.variables.get(name)?.items ?? (value === undefined ? [] : [value]);
  if (index === "@" || index === "*") return items;
  if (index === undefined || /^\d+$/.test(index)) {
    return value === gap.anything ? [value] : items.slice(Number(index ?? 0), Number(index ?? 0) + 1);
  }
  return [derivedFrom(...items)];
}

/** `${value#pattern}` and its kin. */
export function remove(value: string, operator: ParameterRemoveOperation["operator"], pattern: string): string {
  // Dropping an extension keeps a path where it was.
  if (hasGap(value) && !isOpen(value) && operator.startsWith("%") && /^\.[^/]*$/.test(pattern)) return value;
  if (hasGap(value) && operator === "##" && pattern === "*/") return value.includes(gap.secret) ? gap.secret : gap.name;
  if (hasGap(value + pattern) || value.length > longestMatched) return derivedFrom(value);
  const matches = matcher(pattern);
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  if (operator.length === 2) lengths.reverse();
  if (operator.startsWith("#")) return value.slice(lengths.find((length) => matches(value.slice(0, length))) ?? 0);
  return value.slice(0, value.length - (lengths.find((length) => matches(value.slice(value.length - length))) ?? 0));
}

/** `${value/pattern/text}` and its kin, for patterns without wildcards. */
export function replace(
  value: string,
  operator: ParameterReplaceOperation["operator"],
  pattern: string,
  text: string,
): string {
  if (isOpen(value) || hasGap(pattern) || isPattern(pattern)) return derivedFrom(value);
  if (hasGap(value)) return /\/|\.\./.test(pattern + text) ? gap.anything : value;
  const old = unescapePattern(pattern);
  if (operator === "/#") return value.startsWith(old) ? text + value.slice(old.length) : value;
  if (operator === "/%") return value.endsWith(old) ? value.slice(0, value.length - old.length) + text : value;
  if (old === "") return value;
  return operator === "//" ? value.replaceAll(old, () => text) : value.replace(old, () => text);
}
