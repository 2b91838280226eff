import { flagValue, hasFlag, parseArguments, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { gap } from "../gaps.ts";
import { assign, childOf } from "../state.ts";
import type { Handlers } from "./handlers.ts";

/** Runs the words that follow any `NAME=value`s, with those set. */
function runWithVariables(call: Call, words: readonly string[], start = childOf(call.state)): void {
  let state = start;
  let index = 0;
  for (; /^\w+=/.test(words[index] ?? ""); index++) {
    const [, name = "", value] = /^(\w+)=(.*)$/s.exec(words[index] ?? "") ?? [];
    state = assign(state, name, { value, exported: true });
  }
  if (index < words.length) call.run(words.slice(index), state);
  else call.output = gap.secret;
}

function env(call: Call): void {
  const parsed = parseArguments(call.args, wordSet("-u --unset -C --chdir -S --split-string"), true);
  const split = flagValue(parsed, "-S --split-string");
  if (split !== undefined) return call.shell([split, ...parsed.operands].join(" "));
  let state = childOf(call.in(flagValue(parsed, "-C --chdir")).state);
  if (hasFlag(parsed, "-i --ignore-environment")) state = { ...state, inherited: {}, variables: new Map() };
  for (const name of [...(parsed.flags.get("-u") ?? []), ...(parsed.flags.get("--unset") ?? [])])
    state = assign(state, name, { value: undefined });
  runWithVariables(call, parsed.operands, state);
}

function sudo(call: Call): void {
  const parsed = parseArguments(call.args, wordSet("-u --user -g --group -p -C -D -h -U"), true);
  if (hasFlag(parsed, "-e --edit") || (parsed.operands.length === 0 && hasFlag(parsed, "-i -s"))) call.run(["sh"]);
  else if (!hasFlag(parsed, "-l -v -k"))
    runWithVariables(call, parsed.operands, childOf(call.in(flagValue(parsed, "-D")).state));
}

/** `su -c`, `flock -c` and the like. */
function withCommandFlag(call: Call): void {
  const parsed = parseArguments(call.args, wordSet("-c --command -u -s -w --timeout -E"));
  const command = flagValue(parsed, "-c --command");
  const start = parsed.positions[call.program === "flock" ? 1 : 0];
  if (call.program === "flock" && !/^\d*$/.test(parsed.operands[0] ?? "") && !call.kindOf(parsed.operands[0] ?? ""))
    call.write(parsed.operands[0] ?? "");
  if (["flock", "runuser"].includes(call.program) && start !== undefined && !call.args.slice(0, start).includes("-c")) {
    call.run(call.args.slice(start), childOf(call.state));
  } else if (call.program !== "flock" || command !== undefined)
    call.run(command === undefined ? ["sh"] : ["sh", "-c", command]);
}

function switchKubeContext(call: Call): void {
  const context = call.args.at(-1);
  if (context === undefined) return;
  call.session.chosenContext = context;
  call.write(call.variable("KUBECONFIG") ?? `${call.variable("HOME")}/.kube/config`);
}

function kubectl(call: Call): void {
  if (call.args.includes("config") && call.args.includes("use-context")) switchKubeContext(call);
  else call.unknownUse();
}

export const wrapperHandlers: Handlers = {
  "env cross-env": env,
  "sudo doas pkexec": sudo,
  "su runuser flock script": withCommandFlag,
  "kubectl oc": kubectl,
  kubectx: switchKubeContext,
};
