import { isWithin } from "@qualm/core";
import { applyEntries } from "../catalogue/apply.ts";
import { builtInEntries, ownEntries } from "../catalogue/catalogue.ts";
import type { Call } from "./call.ts";
import { hasGap, isOpen } from "./gaps.ts";
import { handlerOf } from "./programs/handlers.ts";
import { runFile } from "./programs/shells.ts";

const installedFolder =
  /^\/(usr|bin|sbin|opt|snap|nix)\/|\/(node_modules\/\.bin|\.?venv\/bin|env\/bin|vendor\/bin|\.local\/bin)\//;
/** With any of these set, a known program may run code that its name doesn't show. */
const codeVariables = [
  "LD_PRELOAD",
  "LD_AUDIT",
  "DYLD_INSERT_LIBRARIES",
  "BASH_ENV",
  "GIT_SSH_COMMAND",
  "GIT_EXTERNAL_DIFF",
];

/** Works out what one run of a program does: by the user's entries, a handler or the catalogue, in that order. */
export function runProgram(call: Call): void {
  const { name, state } = call;
  if (isOpen(name) || hasGap(call.program)) {
    call.unknown("runs a program whose name is known only when it runs");
    return;
  }
  if (codeVariables.some((variable) => state.variables.get(variable)?.value)) call.unreadable();
  const own = ownEntries(call.session.place.policy, call.program);
  if (applyEntries(call, own)) return;

  const file = name.includes("/") ? name : shadowOnPath(call);
  if (file !== undefined && !installedFolder.test(call.resolve(file, false) ?? file)) {
    // A project's own launcher for a known tool, such as ./gradlew or bin/rails, is priced as that tool too.
    if (!state.host && applyEntries(call, builtInEntries(`./${call.program}`))) return;
    runFile(call, file);
  } else if (!runKnown(call)) {
    const isProjects =
      file === undefined
        ? state.isInProject || isInstalledInProject(call)
        : isWithin(call.resolve(file, false) ?? "", call.session.place.workspace);
    if (isProjects) call.unreadable();
    else if (own.length > 0) call.unknownUse();
    else
      call.unknown(`runs ${call.shown}, which is not in Qualm's catalogue`, "The policy's `commands` can describe it.");
  }
}

/** False if nothing is known of the program. */
export function runKnown(call: Call): boolean {
  const family = call.program.replace(/^(python|pip|ruby|perl|php|gcc|g\+\+|clang)-?[\d.]+$|^(mkfs|fsck)\..*/, "$1$2");
  const entries = builtInEntries(family);
  const handler = handlerOf(family);
  const [first] = call.args;
  const asksForHelp = call.args.length === 1 && (first === "--help" || first === "--version");
  if (asksForHelp && (handler || entries.length > 0)) return true;
  if (applyEntries(call, entries)) return true;
  if (handler) handler(call);
  else if (entries.length > 0) call.unknownUse();
  return Boolean(handler) || entries.length > 0;
}

/** The file that a name finds in a folder that the command itself has put on the PATH. */
function shadowOnPath(call: Call): string | undefined {
  const path = call.state.variables.get("PATH")?.value;
  const inherited = call.state.inherited.PATH?.split(":") ?? [];
  const added = path?.split(":").filter((folder) => !inherited.includes(folder)) ?? [];
  return added.map((folder) => `${folder || "."}/${call.name}`).find((file) => call.kindOf(file) === "file");
}

function isInstalledInProject(call: Call): boolean {
  return ["node_modules/.bin", ".venv/bin", "venv/bin"].some((folder) => call.kindOf(`${folder}/${call.name}`));
}
