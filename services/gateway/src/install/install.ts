import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError, isJsonObject, type Json, type JsonObject, type JsonPath } from "@qualm/core";
import { type Environment, stateFolderIn } from "@qualm/runtime";
import { shellQuoted } from "../hook/calls.ts";
import { hostNamed } from "../hook/hosts/index.ts";
import { argumentsFor, type HookOptions, timeoutsOf } from "../hook/options.ts";
import { SettingsFile } from "./settings-file.ts";

/** Whose settings: a project's, if its folder is given, and otherwise the user's. */
export interface Scope {
  project?: string;
  env: Environment;
}

export interface Change {
  file: string;
  changed: boolean;
}

/** One of Qualm's hooks in a settings file. */
export interface Installed {
  event: string;
  command: string;
  /** What to remove: the hook, or its whole group if it is alone there. */
  path: JsonPath;
}

export function settingsFileOf(hostName: string, { project, env }: Scope): SettingsFile {
  const { folder, file, folderVariable = "" } = hostNamed(hostName).settings;
  const moved = project === undefined && env[folderVariable];
  return new SettingsFile(join(moved || join(project ?? (env.HOME || homedir()), folder), file));
}

export function installedIn({ hooks }: JsonObject, hostName: string): Installed[] {
  const own = new RegExp(`qualm(?:\\.js|@\\S+)?['"]? hook ${hostName}(?:\\s|$)`);
  return Object.entries(isJsonObject(hooks) ? hooks : {}).flatMap(([event, entries]) =>
    (Array.isArray(entries) ? entries : []).flatMap((entry, index) => {
      const group = isJsonObject(entry) && Array.isArray(entry.hooks) ? entry.hooks : [entry];
      return group.flatMap((hook, inner): Installed[] => {
        if (!isJsonObject(hook) || typeof hook.command !== "string" || !own.test(hook.command)) return [];
        return [
          {
            event,
            command: hook.command,
            path: ["hooks", event, index, ...(group.length > 1 ? ["hooks", inner] : [])],
          },
        ];
      });
    }),
  );
}

/** `program` is the words that start Qualm. Installing again replaces Qualm's own entries, and touches no others. */
export function installHooks(hostName: string, scope: Scope, program: string[], options: HookOptions = {}): Change {
  const { events, settings } = hostNamed(hostName);
  const file = settingsFileOf(hostName, scope);
  if (!isJsonObject(file.value.hooks ?? {})) throw new InputError(`In ${file.path}, \`hooks\` is not an object.`);
  const words = [...program, "hook", ...argumentsFor(hostName, options)];
  const { hostSeconds } = timeoutsOf(options);
  // A host that starts from the desktop doesn't have the shell's variables.
  const home = scope.env.QUALM_HOME ? `QUALM_HOME=${shellQuoted(stateFolderIn(scope.env))} ` : "";
  const command = home + words.map(shellQuoted).join(" ");

  for (const [name, value] of Object.entries(settings.preamble ?? {}))
    if (!(name in file.value)) file.set([name], value);
  if (file.value.hooks === null) file.set(["hooks"], {});
  for (const [name, event] of Object.entries(events)) {
    // The hosts let a call through on any exit code but 2, such as a missing Node's.
    const entry = settings.entry(event.before ? `${command} || exit 2` : command, event, hostSeconds);
    putEntry(file, hostName, name, JSON.parse(JSON.stringify(entry)));
  }
  // With a key given twice, the edit goes to the first and the host reads the last.
  if (installedIn(file.value, hostName).length < Object.keys(events).length) {
    throw new InputError(`${file.path} has a key twice, so the hooks would not count. It is left as it is.`);
  }
  return { file: file.path, changed: file.save() };
}

function putEntry(file: SettingsFile, hostName: string, event: string, entry: Json): void {
  const entries = entriesOf(file, event);
  if (!Array.isArray(entries ?? [])) throw new InputError(`In ${file.path}, \`hooks.${event}\` is not a list.`);
  const own = installedIn(file.value, hostName).filter((each) => each.event === event);
  if (own.length === 1 && [entries].flat().some((each) => isDeepStrictEqual(each, entry))) return;
  for (const { path } of own.reverse()) file.set(path, undefined);
  if (entries) file.set(["hooks", event, -1], entry);
  else file.set(["hooks", event], [entry]);
}

export function uninstallHooks(hostName: string, scope: Scope): Change {
  const file = settingsFileOf(hostName, scope);
  const own = installedIn(file.value, hostName);
  for (const { event, path } of own.reverse()) {
    file.set(path, undefined);
    if (isDeepStrictEqual(entriesOf(file, event), [])) file.set(["hooks", event], undefined);
  }
  const isEmptied = own.length > 0 && Object.keys(file.value.hooks ?? {}).length === 0;
  // Where a file is only for hooks, its host may need the key.
  if (isEmptied && hostNamed(hostName).settings.file !== "hooks.json") file.set(["hooks"], undefined);
  return { file: file.path, changed: file.save() };
}

function entriesOf({ value: { hooks } }: SettingsFile, event: string): Json | undefined {
  return isJsonObject(hooks) ? hooks[event] : undefined;
}
