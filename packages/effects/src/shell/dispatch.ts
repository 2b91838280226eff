import { isWithin } from "@qualm/core";
import { applyEntry } from "../catalogue/apply.ts";
import { entriesFor } from "../catalogue/catalogue.ts";
import type { Call } from "./call.ts";
import { hasGap } from "./gaps.ts";
import { runExecutable } from "./programs/shells.ts";
import { assign } from "./state.ts";

const installed = /^(\/usr(\/local)?|\/opt\/homebrew|\/snap)?\/s?bin\/[^/]+$/;
/** Local files that only start the well-known program of their name. */
const launcher = /(\.bin|env\/bin|vendor\/bin)\/[^/]+$|\/(gradlew|mvnw|manage\.py|artisan|bin\/(rails|rake|console))$/;
const commandVariables = /^(GIT_(SSH(_COMMAND)?|EXTERNAL_DIFF|PAGER|(SEQUENCE_)?EDITOR|ASKPASS)|PAGER|EDITOR|VISUAL)$/;
const codeVariables =
  /^(LD_(PRELOAD|AUDIT)|DYLD_INSERT_LIBRARIES|BASH_ENV|BASH_FUNC_.*|GIT_(CONFIG_(KEY_\d+|PARAMETERS)|EXEC_PATH))$/;

/** Finds out which program a call names, and has it analysed. */
export function runProgram(call: Call): void {
  if (hasGap(call.program)) {
    call.unknown("runs a program whose name is known only when it runs");
    return;
  }
  followVariables(call);
  const path = call.name.includes("/") ? call.name : shadowing(call);
  if (path !== undefined && !installed.test(path)) {
    if (!launcher.test(path) && runExecutable(call, path)) return;
    const resolved = call.resolve(path, false);
    if (resolved && (isWithin(resolved, call.session.place.workspace) || resolved.startsWith("/tmp/"))) {
      call.source(path);
      call.unreadable();
      if (launcher.test(path)) applyCatalogue(call);
      return;
    }
  }
  if (applyCatalogue(call)) return;
  const isQuestion = call.args.length === 1 && /^--(version|help)$/.test(call.args[0] ?? "");
  if (isQuestion || call.kindOf(`node_modules/.bin/${call.name}`)) call.unreadable();
  else
    call.unknown(
      `runs ${call.shown}, which Qualm doesn't know`,
      "A person can describe it under `commands` in the policy.",
    );
}

function applyCatalogue(call: Call): boolean {
  return entriesFor(call.program, call.session.place.policy).some((entry) => applyEntry(entry, call));
}

/** The file that a folder newly put on `PATH` holds under the program's name. */
function shadowing(call: Call): string | undefined {
  const usual = call.session.place.env.PATH?.split(":") ?? [];
  const folders = call.state.variables.get("PATH")?.value?.split(":") ?? [];
  const added = folders.filter((folder) => !usual.includes(folder));
  return added.map((folder) => `${folder || "."}/${call.name}`).find((path) => call.kindOf(path) === "file");
}

/** Variables that the command sets, and that make a program run further code. */
function followVariables(call: Call): void {
  for (const [name, { value, exported }] of call.state.variables) {
    if (!value || !exported) continue;
    if (codeVariables.test(name)) call.unknown(`sets ${name}, which makes programs run other code`);
    if (commandVariables.test(name)) call.in(".").shell(value, { ...assign(call.state, name, { value: undefined }) });
  }
}
