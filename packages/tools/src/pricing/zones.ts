import { dirname, resolve } from "node:path";
import { BoundedMap, isWithin, type Place } from "@qualm/core";
import picomatch from "picomatch";
import { resolveLinks } from "../capture/names.ts";

/** How a place divides the file system. All paths have their links resolved. */
export interface Zones {
  /** Qualm's own files. */
  hidden: string[];
  /** The policy's further writable folders. */
  declared: string[];
  temp: string[];
  /** Folders in a temp folder that hold the workspace, or someone's home: what lies in them is not temporary. */
  settlements: string[];
  isHidden(path: string): boolean;
  isExpendable(path: string): boolean;
  isTemp(path: string): boolean;
  /** Changes here are captured, and so need no one's approval. */
  isCovered(path: string): boolean;
  needsNoCapture(path: string): boolean;
}

const systemTemp = ["/tmp", "/var/tmp"];
const remembered = new BoundedMap<Zones>(64);

export function zonesOf(place: Place): Zones {
  const { workspace, home, guarded, env, policy } = place;
  const { writable, expendable } = policy.files;
  const key = JSON.stringify([workspace, home, guarded, env.HOME, env.TMPDIR, writable, expendable]);
  const zones = remembered.get(key) ?? divide(place);
  remembered.set(key, zones);
  return zones;
}

/** The entry of `folder` that is `path` or holds it. */
export function entryHolding(path: string, folder: string): string | undefined {
  if (path === folder || !isWithin(path, folder)) return undefined;
  return dirname(path) === folder ? path : entryHolding(dirname(path), folder);
}

function matcherOf(patterns: readonly string[], workspace: string): (path: string) => boolean {
  const tests = patterns.map((pattern) => {
    const { base, glob } = picomatch.scan(pattern);
    const root = resolveLinks(resolve(workspace, base));
    if (!glob) return (path: string) => isWithin(path, root);
    const matches = picomatch([glob, `${glob}/**`], { dot: true });
    return (path: string) =>
      path !== root && isWithin(path, root) && matches(path.slice(root.length).replace(/^\//, ""));
  });
  return (path) => tests.some((test) => test(path));
}

function divide({ workspace, home, guarded, env, policy }: Place): Zones {
  // SQLite keeps a database's latest commits in files beside it.
  const withJournals = (path: string): string[] => ["", "-wal", "-shm", "-journal"].map((suffix) => path + suffix);
  const guardedPaths = guarded.filter((item) => item.startsWith("/")).map(resolveLinks);
  const hidden = [...new Set([resolveLinks(home), ...guardedPaths.flatMap(withJournals)])];
  const declared = policy.files.writable.map((path) => resolveLinks(resolve(path)));
  const homes = [workspace, resolveLinks(home), ...(env.HOME ? [resolveLinks(resolve(env.HOME))] : [])];
  const chosen = env.TMPDIR?.startsWith("/") ? [resolveLinks(resolve(env.TMPDIR))] : [];
  const isMisnamed = (folder: string): boolean => homes.some((path) => folder === path || folder === dirname(path));
  const temp = [...new Set([...systemTemp.map(resolveLinks), ...chosen.filter((folder) => !isMisnamed(folder))])];
  const settlementsIn = temp.map((folder) => homes.flatMap((path) => entryHolding(path, folder) ?? []));

  const isHidden = (path: string): boolean => hidden.some((root) => isWithin(path, root));
  const isExpendable = matcherOf(policy.files.expendable, workspace);
  const isOwned = (path: string): boolean => isWithin(path, workspace) || declared.some((root) => isWithin(path, root));
  const isTemp = (path: string): boolean =>
    !isOwned(path) &&
    temp.some((folder, index) => {
      const entry = entryHolding(path, folder);
      return entry !== undefined && !settlementsIn[index]?.includes(entry);
    });
  return {
    hidden,
    declared,
    temp,
    settlements: [...new Set(settlementsIn.flat())],
    isHidden,
    isExpendable,
    isTemp,
    isCovered: (path) => !isHidden(path) && (isOwned(path) || isTemp(path)),
    needsNoCapture: (path) => isHidden(path) || isExpendable(path),
  };
}
