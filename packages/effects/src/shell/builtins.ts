import { posix } from "node:path";
import { parseArguments } from "./arguments.ts";
import type { Call } from "./call.ts";
import { comparison } from "./condition.ts";
import { derivedFrom, gap, hasGap, isOpen } from "./gaps.ts";
import { shellOptions } from "./glob.ts";
import { scriptText } from "./programs/shells.ts";
import { assign, childOf, distinct, either, type Flow, lookUp, type State } from "./state.ts";

type Builtin = (call: Call) => Flow;

/** The variable that holds the folders of `pushd`. No shell variable can have this name. */
const folderStack = "-folders";

function changeFolder(call: Call, target: string | undefined, state = call.state): Flow {
  const path = target ?? gap.anything;
  const isSearched = !/^[./]/.test(path) && Boolean(lookUp(state, "CDPATH")) && !state.hasUnseenVariables;
  // Bash takes `..` off the path as it was typed, before any link in it is followed.
  const isKnown = !hasGap(path) && !isSearched && (path.startsWith("/") || !hasGap(state.cwd));
  const logical = isKnown ? posix.resolve(lookUp(state, "PWD") ?? state.cwd, path) : gap.anything;
  const cwd = call.resolve(call.args.includes("-P") ? path : logical) ?? gap.anything;
  const moved = assign(assign({ ...state, cwd }, "OLDPWD", { value: lookUp(state, "PWD") }), "PWD", { value: logical });
  const isCertain = call.kindOf(cwd) === "folder" && !call.session.disk.mayBeGone(cwd);
  return { ok: [moved], failed: isCertain ? [] : [call.state], output: "" };
}

function cd(call: Call): Flow {
  const [target = lookUp(call.state, "HOME") ?? "."] = parseArguments(call.args).operands;
  return changeFolder(call, target === "-" ? lookUp(call.state, "OLDPWD") : target);
}

function pushd(call: Call): Flow {
  const items = [call.state.cwd, ...(call.state.variables.get(folderStack)?.items ?? [])];
  const [target] = call.args;
  return changeFolder(
    call,
    /^[+-]/.test(target ?? "") ? undefined : target,
    assign(call.state, folderStack, { items }),
  );
}

function popd(call: Call): Flow {
  const [target = ".", ...items] = call.state.variables.get(folderStack)?.items ?? [];
  return changeFolder(call, target, assign(call.state, folderStack, { items }));
}

function declare(call: Call): Flow {
  const { operands, flags } = parseArguments(call.args);
  let { state } = call;
  if (operands.length === 0) return either(state, gap.secret);
  const isReference = flags.has("-n") && call.name !== "export";
  for (const operand of operands) {
    const [, name, value] = /^(\w+)(?:=(.*))?$/s.exec(operand) ?? [];
    if (name === undefined || isReference) state = { ...state, hasUnseenVariables: true };
    if (name === undefined) continue;
    if (value !== undefined || isReference) state = assign(state, name, { value: isReference ? gap.anything : value });
    if (call.name === "export" || flags.has("-x")) {
      state = assign(state, name, { ...state.variables.get(name), exported: !flags.has("-n") });
    }
  }
  return either(state);
}

function unset({ args, state }: Call): Flow {
  if (args.includes("-f")) {
    return either({ ...state, functions: new Map([...state.functions].filter(([name]) => !args.includes(name))) });
  }
  return either(args.reduce((result, name) => assign(result, name, { value: undefined, exported: false }), state));
}

function set({ args, state }: Call): Flow {
  if (args.length === 0) return either(state, gap.secret);
  const start = args.findIndex(
    (word, index) => word === "--" || (!/^[-+]/.test(word) && !/^[-+]\w*o$/.test(args[index - 1] ?? "")),
  );
  const exportsAll = args.some((word) => /^-\w*a|^allexport$/.test(word));
  const result = exportsAll
    ? assign(state, shellOptions, { value: `${lookUp(state, shellOptions)} allexport` })
    : state;
  if (start < 0) return either(result);
  const words = args.slice(args[start] === "--" ? start + 1 : start);
  return either({ ...result, parameters: [state.parameters[0] ?? "", ...words] });
}

function read(call: Call): Flow {
  const { operands, flags } = parseArguments(call.args, new Set(["-a", "-d", "-n", "-N", "-p", "-t", "-u"]));
  const names = call.name === "getopts" ? operands.slice(1, 2) : [...operands, ...(flags.get("-a") ?? [])];
  const lines = new Set(call.stdin?.split(/[\n\0]/).filter(Boolean));
  const [line = gap.anything] = lines;
  const value = lines.size === 1 && names.length === 1 && !flags.has("-u") ? line : derivedFrom(call.stdin);
  return either(names.reduce((state, name) => assign(state, name, { value }), call.state));
}

function evaluate(call: Call): Flow {
  const text = call.args.join(" ");
  if (!isOpen(text)) return call.session.interpreter.script(text, call.state, call.stdin);
  call.unknown("evaluates text that is known only when it runs");
  return either(call.state);
}

function source(call: Call): Flow {
  const [path = "", ...args] = call.args;
  if (/\/bin\/activate$|\/nvm\.sh$|\/\.cargo\/env$|\/\.(bashrc|zshrc|profile|bash_profile)$/.test(path)) {
    call.unreadable(`loads ${path}`);
    return either({ ...call.state, hasUnseenVariables: !path.endsWith("activate") || call.state.hasUnseenVariables });
  }
  const text = scriptText(call, path);
  if (text === undefined) return either({ ...call.state, hasUnseenVariables: true });
  const parameters = args.length > 0 ? [call.state.parameters[0] ?? "", ...args] : call.state.parameters;
  const start = assign({ ...call.state, parameters }, "BASH_SOURCE", { value: path });
  const before = call.session.escapes.length;
  const flow = call.session.interpreter.script(text, start, call.stdin);
  const ends = distinct([...flow.ok, ...flow.failed, ...call.session.escapes.splice(before)]).map(
    (state): State => ({ ...state, parameters: call.state.parameters }),
  );
  return { ok: ends, failed: ends, output: flow.output };
}

/** A trap or an alias runs later, so its text is analysed when the script ends. */
function deferred(call: Call): Flow {
  const { operands } = parseArguments(call.args);
  const texts =
    call.name === "trap" ? operands.slice(0, 1) : operands.flatMap((word) => /=(.*)/s.exec(word)?.[1] ?? []);
  if (call.name === "alias" && texts.length > 0 && lookUp(call.state, shellOptions)?.includes("expand_aliases")) {
    call.unknown("defines an alias, which changes what later commands mean");
  }
  for (const text of texts) if (text !== "-") call.session.traps.push({ text, state: call.state });
  return either(call.state);
}

function leaveEarly({ session, state }: Call): Flow {
  session.escapes.push(state);
  return either(state);
}

function exec(call: Call): Flow {
  const { args, state } = call;
  call.run(args.slice(parseArguments(args, new Set(["-a"]), true).positions[0] ?? args.length), childOf(state));
  return either(state, args.length > 0 ? call.output : "");
}

const table: [string, Builtin][] = [
  ["cd", cd],
  ["pushd", pushd],
  ["popd", popd],
  ["export declare typeset local readonly", declare],
  ["unset", unset],
  ["set", set],
  ["read readarray mapfile getopts", read],
  ["eval", evaluate],
  ["source .", source],
  ["trap alias", deferred],
  ["break continue return", leaveEarly],
  ["exec", exec],
  ["exit", () => ({ ok: [], failed: [], output: "" })],
  ["test [", ({ args, name, state }) => comparison(name === "[" ? args.slice(0, -1) : args, state)],
  [": true false wait disown umask ulimit unalias", ({ state }) => either(state)],
  ["jobs", ({ state }) => either(state, gap.job)],
  [
    "let",
    ({ args, state }) =>
      either(args.reduce((all, text) => assign(all, /^\w*/.exec(text)?.[0] ?? "", { value: gap.name }), state)),
  ],
  ["shift", ({ args, state }) => either({ ...state, parameters: state.parameters.toSpliced(1, Number(args[0] ?? 1)) })],
  [
    "shopt",
    ({ args, state }) => either(assign(state, shellOptions, { value: `${lookUp(state, shellOptions)} ${args}` })),
  ],
];

/** The commands that change the shell's own state. */
export const builtins: ReadonlyMap<string, Builtin> = new Map(
  table.flatMap(([names, builtin]) => names.split(" ").map((name) => [name, builtin] as const)),
);
