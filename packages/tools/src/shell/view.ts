import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isWithin, overlaps, type Place } from "@qualm/core";
import { glance, statOf } from "../capture/entry.ts";
import { isRealFolder, namesIn, resolveLinks } from "../capture/names.ts";
import { firstMissing, outermost } from "../capture/snapshot.ts";
import type { Layer } from "../confinement/layer.ts";
import type { Mount, Sandbox } from "../confinement/sandbox.ts";
import { zonesOf } from "../pricing/zones.ts";
import { isForeign } from "./own-temp.ts";
import type { Reach } from "./reach.ts";

/** Root could write to a disk through a read-only /dev, so unreadable code gets one with the harmless devices only. */
const harmlessDevices: Mount[] = [
  { kind: "private", path: "/dev" },
  { kind: "private", path: "/dev/shm" },
  { kind: "terminals", path: "/dev/pts" },
  { kind: "link", path: "/dev/ptmx", source: "pts/ptmx" },
  { kind: "link", path: "/dev/fd", source: "/proc/self/fd" },
  ...["stdin", "stdout", "stderr"].map(
    (name, fd): Mount => ({ kind: "link", path: `/dev/${name}`, source: `fd/${fd}` }),
  ),
  ...["null", "zero", "full", "random", "urandom", "tty"].map(
    (name): Mount => ({ kind: "host", path: `/dev/${name}` }),
  ),
];

/** The folders in which a command's changes are captured. */
export function writableRoots({ isUnreadable }: Reach, place: Place): string[] {
  const { declared } = zonesOf(place);
  return outermost([place.workspace, ...(isUnreadable ? declared : [])]).filter(isRealFolder);
}

export function tempRoots(place: Place, writable: readonly string[]): string[] {
  const { temp, isHidden } = zonesOf(place);
  return temp.filter((path) => isRealFolder(path) && !isHidden(path) && !writable.some((root) => isWithin(path, root)));
}

export function cacheFolders({ caches }: Reach, place: Place): string[] {
  const folders = caches.map(resolveLinks).filter((path) => !isWithin(path, place.workspace));
  return outermost(folders).filter((path) => {
    try {
      mkdirSync(path, { recursive: true });
      return !zonesOf(place).isHidden(path);
    } catch {
      // The command will find out for itself that it has no cache.
      return false;
    }
  });
}

/** A read-only mount doesn't stop a connection to a socket on it. */
function hostSockets(): string[] {
  const lines = readFileSync("/proc/net/unix", "utf8").matchAll(/^\S+(?: +\S+){6} (\/.*)$/gm);
  return [...new Set(Array.from(lines, (match) => resolveLinks(match[1] ?? "/")))].filter(
    (path) => statOf(path)?.isSocket() ?? false,
  );
}

function sandboxWith(writable: Mount[], reach: Reach, place: Place): Sandbox {
  const { hasHost, hasNetwork, hasProcesses } = reach;
  const { hidden, settlements, isHidden } = zonesOf(place);
  const mounts: Mount[] = [];
  const add = (kind: "sealed" | "hidden" | "private", paths: readonly string[]): void => {
    for (const path of paths) mounts.push({ kind, path });
  };
  if (!hasHost) {
    add(
      "sealed",
      settlements.filter((path) => !isWithin(path, place.workspace)),
    );
    if (reach.isUnreadable) mounts.push(...harmlessDevices);
    if (reach.isUnreadable && !hasNetwork && existsSync("/run")) add("private", ["/run"]);
    mounts.push(...writable.filter(({ path }) => !isHidden(path)));
  }
  // Sockets don't answer through an overlay.
  const isLayered = (path: string): boolean =>
    writable.some((mount) => mount.kind === "layer" && isWithin(path, mount.path));
  if (!reach.hasSockets)
    add(
      "hidden",
      hostSockets().filter((path) => !isLayered(path)),
    );
  add("hidden", hidden);
  return { mounts, hasHost, hasNetwork, hasProcesses };
}

/** The view of a command whose changes go to layers. */
export function stagedSandbox(layers: readonly Layer[], hostFolders: string[], reach: Reach, place: Place): Sandbox {
  const mounts: Mount[] = [
    ...layers.map(({ root, folder }): Mount => ({ kind: "layer", path: root, source: folder })),
    ...hostFolders.map((path): Mount => ({ kind: "host", path })),
  ];
  return sandboxWith(mounts, reach, place);
}

/** The view of a command that acts on the real files. */
export function directSandbox(reach: Reach, place: Place): Sandbox {
  const zones = zonesOf(place);
  const roots = writableRoots(reach, place);
  const temp = tempRoots(place, roots);
  // Making, removing or replacing a name is a write to its folder.
  const holders = reach.paths
    .filter((path) => !zones.isTemp(path) && !roots.some((root) => isWithin(path, root)))
    .map((path) =>
      reach.isUnreadable && glance(path) && !reach.deleted.includes(path) ? path : dirname(firstMissing(path)),
    );
  const folders = outermost([...roots, ...holders, ...(reach.isUnreadable ? [] : cacheFolders(reach, place))]);
  const mounts = [...temp, ...folders].map((path): Mount => ({ kind: "host", path }));

  const entries = reach.isUnreadable ? temp.flatMap((folder) => namesIn(folder).map((name) => join(folder, name))) : [];
  const foreign = entries.filter(
    (path) =>
      glance(path)?.type !== "link" &&
      ![...reach.paths, ...folders, ...temp].some((priced) => overlaps(priced, path)) &&
      isForeign(path, place),
  );
  const sealed = foreign.map((path): Mount => ({ kind: "sealed", path }));
  return sandboxWith([...sealed, ...mounts], { ...reach, hasHost: reach.hasHost || folders.includes("/") }, place);
}
