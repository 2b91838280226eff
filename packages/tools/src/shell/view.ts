import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isWithin, overlaps, type Place } from "@qualm/core";
import { statOf } from "../capture/entry.ts";
import { namesIn, resolveLinks } from "../capture/names.ts";
import type { Layer } from "../confinement/layer.ts";
import type { Mount, Sandbox } from "../confinement/sandbox.ts";
import { zonesOf } from "../pricing/zones.ts";
import { isForeign } from "./own-temp.ts";
import type { Reach } from "./reach.ts";
import { holderOf, isRemoved, rootsOf } from "./roots.ts";

function each(kind: Exclude<Mount["kind"], "layer" | "link">, paths: readonly string[]): Mount[] {
  return paths.map((path) => ({ kind, path }));
}

/** Root could write to a disk through a read-only /dev, so unreadable code gets one with the harmless devices only. */
const harmlessDevices: Mount[] = [
  ...each("private", ["/dev", "/dev/shm"]),
  ...each("host", ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"]),
  { kind: "terminals", path: "/dev/pts" },
  { kind: "link", path: "/dev/ptmx", source: "pts/ptmx" },
  { kind: "link", path: "/dev/fd", source: "/proc/self/fd" },
  { kind: "link", path: "/dev/stdin", source: "fd/0" },
  { kind: "link", path: "/dev/stdout", source: "fd/1" },
  { kind: "link", path: "/dev/stderr", source: "fd/2" },
];

/** A socket answers through a read-only mount, but not through an overlay. These mounts make up the difference. */
function socketMounts(layered: readonly string[], { hasSockets }: Reach): Mount[] {
  const lines = readFileSync("/proc/net/unix", "utf8").matchAll(/^\S+(?: +\S+){6} (\/.*)$/gm);
  const named = new Set(Array.from(lines, (match) => match[1] ?? "/"));
  const sockets = [...named].map(resolveLinks).filter((path) => statOf(path)?.isSocket());
  const isLayered = (path: string): boolean => layered.some((root) => isWithin(path, root));
  return hasSockets
    ? each("host", sockets.filter(isLayered))
    : each(
        "hidden",
        sockets.filter((path) => !isLayered(path)),
      );
}

function sandboxWith(writable: Mount[], reach: Reach, place: Place): Sandbox {
  const { hasHost, hasNetwork, hasProcesses, isUnreadable } = reach;
  const { hidden, settlements } = zonesOf(place);
  const layered = writable.flatMap(({ kind, path }) => (kind === "layer" ? path : []));
  const neighbourhoods = settlements.filter((path) => !isWithin(path, place.workspace) && !isRemoved(path, reach));
  const walls = [
    ...each("sealed", neighbourhoods),
    ...(isUnreadable ? harmlessDevices : []),
    ...each("private", isUnreadable && !hasNetwork && existsSync("/run") ? ["/run"] : []),
    ...writable,
  ];
  const mounts = [...(hasHost ? [] : walls), ...socketMounts(layered, reach), ...each("hidden", hidden)];
  return { mounts, hasHost, hasNetwork, hasProcesses, isTrusted: hasHost || !isUnreadable };
}

/** The view of a command whose changes go to layers. */
export function stagedSandbox(layers: readonly Layer[], hostFolders: string[], reach: Reach, place: Place): Sandbox {
  const mounts = layers.map(({ root, folder }): Mount => ({ kind: "layer", path: root, source: folder }));
  return sandboxWith([...mounts, ...each("host", hostFolders)], reach, place);
}

/** The view of a command that acts on the real files. */
export function directSandbox(reach: Reach, place: Place): Sandbox {
  const { own, temp, holders, caches } = rootsOf(reach, place);
  if (!reach.isUnreadable) {
    const hasHost = reach.hasHost || holders.includes("/");
    return sandboxWith(each("host", [...own, ...temp, ...holders, ...caches]), { ...reach, hasHost }, place);
  }
  // With no layer to throw away, unreadable code gets a path itself rather than its folder wherever that will do.
  const granted = reach.paths
    .filter((path) => holders.includes(holderOf(path)))
    .map((path) => (statOf(path) && !reach.deleted.includes(path) ? path : holderOf(path)));
  const open = [...own, ...granted];
  const foreign = temp
    .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    .filter((path) => ![...reach.paths, ...open].some((wanted) => overlaps(wanted, path)))
    .filter((path) => !statOf(path)?.isSymbolicLink() && isForeign(path, place));
  const mounts = [...each("sealed", foreign), ...each("host", [...temp, ...open])];
  return sandboxWith(mounts, { ...reach, hasHost: reach.hasHost || open.includes("/") }, place);
}
