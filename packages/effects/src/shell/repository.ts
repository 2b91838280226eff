import { posix } from "node:path";
import type { Call } from "./call.ts";

/** Where git keeps things for a call. Each is an absolute path, or relative to the call's folder if that isn't known. */
export interface Repository {
  /** The top of the working tree. */
  root: string;
  /** Holds the objects, the branches, the settings and the hooks, which linked working trees share. */
  folder: string;
  /** Holds this working tree's `HEAD`. It is `folder`, or lies within it. */
  ownFolder: string;
}

const mostFoldersUp = 40;

/** As git finds it: by `GIT_DIR`, or by the nearest `.git` from the call's folder upwards. */
export function repositoryOf(call: Call): Repository {
  const named = call.variable("GIT_DIR");
  const here = call.state.host ? undefined : call.resolve(".");
  const root = (here && !named ? nearestRoot(call, here) : here) ?? ".";
  const entry = named ? (call.resolve(named) ?? named) : posix.join(root, ".git");
  // In a linked working tree or a submodule, `.git` is a file that names the real folder.
  const ownFolder = namedIn(call, entry, /^gitdir: (.+)/) ?? entry;
  return { root, ownFolder, folder: namedIn(call, `${ownFolder}/commondir`, /^(.+)/) ?? ownFolder };
}

function nearestRoot(call: Call, start: string): string | undefined {
  for (let count = 0, folder = start; count < mostFoldersUp; count++, folder = posix.dirname(folder)) {
    if (call.kindOf(`${folder}/.git`)) return folder;
  }
  return undefined;
}

function namedIn(call: Call, file: string, line: RegExp): string | undefined {
  const path = line.exec(call.peek(file))?.[1];
  return path && call.resolve(path.startsWith("/") ? path : `${posix.dirname(file)}/${path}`);
}
