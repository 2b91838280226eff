import { chmodSync, chownSync, lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { readAttributes, writeAttributes } from "../capture/attributes.ts";
import { type Entry, glance, type State } from "../capture/entry.ts";
import { decodeName, namesIn, native } from "../capture/names.ts";
import { mostCapturedPaths } from "../capture/snapshot.ts";
import { setTimes } from "../capture/times.ts";
import { type Skip, walk } from "../capture/walk.ts";
import { privilege } from "./available.ts";

/** An overlay on `root`. Its upper folder is the exact list of what a command changed there. */
export interface Layer {
  root: string;
  folder: string;
  /** By the clock that file times come from. */
  madeNs: bigint;
}

/** A path that may differ between the real files and the command's view, known by a glance at each. */
export interface Difference {
  path: string;
  real: State;
  /** What the command left, and where that lies now. */
  left: { entry: Entry; source: string; isOnLayer: boolean; isCopiedUp: boolean } | null;
}

/** The attributes by which the overlay marks its entries begin with this. */
export function markPrefix(): string {
  return privilege() === "root" ? "trusted.overlay." : "user.overlay.";
}

export function makeLayer(root: string, folder: string): Layer {
  const upper = join(folder, "upper");
  for (const path of [folder, upper, join(folder, "work")]) mkdirSync(path, 0o700);
  // The overlay shows its upper folder's metadata as the root's.
  const entry = glance(root);
  if (entry) {
    if (privilege() === "root") chownSync(upper, entry.uid, entry.gid);
    writeAttributes(upper, readAttributes(root));
    chmodSync(upper, entry.mode);
    setTimes(upper, entry);
  }
  return { root, folder, madeNs: lstatSync(folder, { bigint: true }).ctimeNs };
}

/** Reads an entry of the upper folder, which it may first have to make readable. A whiteout or a socket is nothing. */
function readUpper(source: string): { entry: Entry; marks: Record<string, string> } | undefined {
  const entry = glance(source);
  if (!entry || entry.type === "special") return undefined;
  if (entry.type !== "file" && entry.type !== "folder") return { entry, marks: {} };
  const needed = entry.type === "folder" ? 0o500 : 0o400;
  if ((entry.mode & needed) !== needed) chmodSync(native(source), entry.mode | needed);
  const marks = Object.entries(readAttributes(source) ?? {})
    .filter(([name]) => name.startsWith(markPrefix()))
    .map(([name, value]) => [name.slice(markPrefix().length), Buffer.from(value, "base64")] as const);
  return { entry, marks: Object.fromEntries(marks.map(([name, value]) => [name, decodeName(value)])) };
}

/** Walks the command's view wherever it may differ from the real files. See the kernel's overlayfs.rst. */
export function differencesIn({ root, folder }: Layer, isHidden: Skip): Difference[] {
  const found: Difference[] = [];
  // The view at `path` is `upper` laid over `lower`. Below a renamed folder, `lower` is not `path`.
  const visit = (
    path: string,
    real: State,
    upper: string | undefined,
    lower: string | undefined,
    below?: string,
  ): void => {
    if (isHidden(path)) return;
    if (found.length > mostCapturedPaths) throw new Error(`A capture holds at most ${mostCapturedPaths} paths`);
    const staged = upper === undefined ? undefined : readUpper(upper);
    const source = upper ?? lower;
    const entry = upper === undefined && lower !== undefined ? glance(lower) : staged?.entry;
    const marks = staged?.marks ?? {};
    const isThere = entry && source !== undefined && entry.type !== "special";
    found.push({
      path,
      real,
      left: isThere ? { entry, source, isOnLayer: upper !== undefined, isCopiedUp: "origin" in marks } : null,
    });

    if (entry?.type !== "folder") {
      if (real?.type !== "folder") return;
      for (const [inside, gone] of walk(path, isHidden))
        if (inside !== path) found.push({ path: inside, real: gone, left: null });
      return;
    }
    const { redirect, opaque } = marks;
    const renamedFrom = redirect && (redirect.startsWith("/") ? join(root, redirect) : below && join(below, redirect));
    const candidate = opaque === "y" ? undefined : renamedFrom || lower;
    const beneath = candidate !== undefined && glance(candidate)?.type === "folder" ? candidate : undefined;

    const upperNames = new Set(upper === undefined ? [] : namesIn(upper));
    const isMoved = beneath !== path;
    const lowerNames = isMoved && beneath !== undefined ? namesIn(beneath) : [];
    const realNames = isMoved && real?.type === "folder" ? namesIn(path) : [];
    for (const name of new Set([...upperNames, ...lowerNames, ...realNames])) {
      const child = join(path, name);
      const childUpper = upper !== undefined && upperNames.has(name) ? join(upper, name) : undefined;
      const childLower = beneath === undefined || isHidden(join(beneath, name)) ? undefined : join(beneath, name);
      visit(child, real?.type === "folder" ? glance(child) : null, childUpper, childLower, beneath);
    }
  };
  visit(root, glance(root), join(folder, "upper"), root);
  return found;
}
