import { posix } from "node:path";
import { applyEntries } from "../../catalogue/apply.ts";
import { builtInEntries } from "../../catalogue/catalogue.ts";
import { flagValue, hasFlag, parseArguments, valuesOfFlags, wordSet } from "../arguments.ts";
import { Call } from "../call.ts";
import { isOpen } from "../gaps.ts";
import { guessFromCode } from "./code-guesses.ts";
import type { Handler, Handlers } from "./handlers.ts";
import { runScript, runTool } from "./package-scripts.ts";

/** A language's interpreter, given the flags that carry code and the others that take a value. */
function interpreter(inline: string, valued = ""): Handler {
  return (call) => {
    const parsed = parseArguments(call.args, wordSet(`${inline} ${valued}`), true);
    const code = valuesOfFlags(parsed, inline);
    const [script = "-", ...rest] = parsed.operands;
    if (call.args.length === 1 && /^-[vV]$/.test(call.args[0] ?? "")) return;
    // A framework's own script, such as manage.py or artisan, is in the catalogue under its name.
    const asTool = new Call(call.session, call.state, [posix.basename(script), ...rest], call.stdin);
    if (code.length === 0 && applyEntries(asTool, builtInEntries(`./${asTool.name}`))) return;

    if (code.length === 0) {
      call.read(script);
      code.push(call.source(script) ?? "");
    } else if (call.args.some((word) => /^-[a-z0]*i/.test(word))) {
      for (const path of parsed.operands) call.touch("modify", path);
    }
    if (code.some(isOpen) && call.session.needsNetwork)
      call.unknown(`runs code that it has just fetched (${call.shown})`);
    else if (!hasFlag(parsed, "--check")) call.unreadable();
    call.session.runsOwnCode ||= !call.state.isInProject;
    for (const text of code) guessFromCode(call, text);
  };
}

const runPython = interpreter("-c", "-W -X");

function python(call: Call): void {
  const index = call.args.indexOf("-m");
  const isModule = index >= 0 && call.args.slice(0, index).every((word) => word.startsWith("-"));
  if (isModule) runTool(call, call.args.slice(index + 1));
  else runPython(call);
}

const nodeCodeFlags = "-e --eval -p --print";
const nodeValueFlags = "-r --require --import --loader --env-file --env-file-if-exists --watch-path --input-type";
const runNode = interpreter(nodeCodeFlags, nodeValueFlags);

function node(call: Call): void {
  const parsed = parseArguments(call.args, wordSet(`${nodeCodeFlags} ${nodeValueFlags} --run`), true);
  const name = flagValue(parsed, "--run");
  // Unlike npm, Node runs no `pre` or `post` script.
  if (name !== undefined && runScript(call, name, parsed.operands, [name])) call.unreadable();
  else runNode(call);
}

export const interpreterHandlers: Handlers = {
  "python pypy ipython": python,
  "node nodejs": node,
  "tsx ts-node nodemon": runNode,
  "ruby perl lua luajit": interpreter("-e -E", "-I -r"),
  php: interpreter("-r", "-d -S -t"),
  "Rscript julia elixir": interpreter("-e"),
};
