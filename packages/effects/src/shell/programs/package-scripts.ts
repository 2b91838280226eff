import { posix } from "node:path";
import { applyEntries } from "../../catalogue/apply.ts";
import { ownEntries } from "../../catalogue/catalogue.ts";
import { flagValue, hasFlag, parseArguments, quote, wordSet } from "../arguments.ts";
import { Call } from "../call.ts";
import { runKnown } from "../dispatch.ts";
import { assign, childOf } from "../state.ts";
import type { Handlers } from "./handlers.ts";

const mostFoldersUp = 20;

/** Runs a tool that the project has installed. One that the catalogue doesn't know is the project's code, and is confined. */
export function runTool(call: Call, [name = "", ...args]: readonly string[]): void {
  const tool = new Call(call.session, call.state, [name.replace(/(?<=.)@[^/]*$/, ""), ...args], call.stdin);
  const isKnown = call.session.nested(
    () => applyEntries(tool, ownEntries(call.session.place.policy, tool.program)) || runKnown(tool),
  );
  if (!isKnown) tool.unreadable();
  call.output = tool.output;
}

function npx(call: Call, words = call.args): void {
  const parsed = parseArguments(words, wordSet("-p --package -c --call -w --workspace"), true);
  const command = flagValue(parsed, "-c --call");
  if (command === undefined) runTool(call, parsed.operands);
  else call.shell(command);
}

/** The nearest package.json's scripts, and the folder that they run in. */
function scriptsFor(call: Call): { scripts: Record<string, unknown>; folder: string } | undefined {
  let folder = call.state.host ? undefined : call.resolve(".");
  for (let count = 0; folder && count < mostFoldersUp; count++, folder = posix.dirname(folder)) {
    const text = call.source(`${folder}/package.json`);
    if (text === undefined) continue;
    try {
      return { scripts: { ...JSON.parse(text.trim()).scripts }, folder };
    } catch {
      return undefined;
    }
  }
  return undefined;
}

/** Runs the script, or `sequence` in its place. Returns whether the package has it. */
export function runScript(
  call: Call,
  name: string,
  args: readonly string[],
  sequence = [`pre${name}`, name, `post${name}`],
): boolean {
  const found = scriptsFor(call);
  if (!found || typeof found.scripts[name] !== "string") return false;
  const state = { ...assign(childOf(call.in(found.folder).state), "PWD", { value: found.folder }), isInProject: true };
  for (const each of sequence) {
    const script = found.scripts[each];
    if (typeof script === "string") call.shell([script, ...(each === name ? args.map(quote) : [])].join(" "), state);
  }
  return true;
}

/** An install runs these with the network open, so they are read like any other script. */
export function runInstallScripts(call: Call): void {
  for (const name of ["preinstall", "install", "postinstall", "prepare"]) runScript(call, name, []);
}

/** What the catalogue leaves over of npm, yarn, pnpm and bun: running scripts and tools. */
function packageManager(outer: Call): void {
  const valued = wordSet("--prefix -C --dir --cwd -w --workspace --filter -F");
  const {
    operands: [first = "", ...rest],
    ...parsed
  } = parseArguments(outer.args, valued, true);
  const everywhere = parseArguments(outer.args, valued);
  const call = outer.in(flagValue(everywhere, "--prefix -C --dir --cwd"));
  if (["exec", "x", "dlx"].includes(first)) return npx(call, rest);

  const isRun = ["run", "run-script"].includes(first);
  const words = (isRun ? rest.filter((word, index) => index > 0 || !word.startsWith("-")) : [first, ...rest]).filter(
    (word) => word !== "--",
  );
  const [name = "", ...args] = words;
  // The package manager writes its own logs, and other packages' scripts aren't read.
  call.unreadable();
  if (
    hasFlag({ ...parsed, operands: [] }, "--filter -F -r") ||
    runScript(call, name === "t" ? "test" : name, args) ||
    isRun
  )
    return;
  if (call.program !== "npm") runTool(call, words);
  else if (!["test", "t", "start", "stop", "restart"].includes(name)) call.unknownUse();
}

export const packageScriptHandlers: Handlers = {
  "npx bunx pnpx uvx": npx,
  "npm yarn pnpm bun": packageManager,
};
