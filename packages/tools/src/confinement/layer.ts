import { chmodSync, chownSync, lstatSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readAttributes, writeAttributes } from "../capture/attributes.ts";
import { type Entry, glance, type State } from "../capture/entry.ts";
import { decodeName, namesIn, native } from "../capture/names.ts";
import { mostCapturedPaths } from "../capture/snapshot.ts";
import { setTimes } from "../capture/times.ts";
import type { Skip } from "../capture/walk.ts";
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

const noMarks: Record<string, string> = {};

/** The overlay's marks on an entry of the upper folder, which may first have to be made readable. */
function marksOn(source: string, { type, mode }: Entry): Record<string, string> {
  if (type !== "file" && type !== "folder") return noMarks;
  const needed = type === "folder" ? 0o500 : 0o400;
  if ((mode & needed) !== needed) chmodSync(native(source), mode | needed);
  const marks = Object.entries(readAttributes(source) ?? {})
    .filter(([name]) => name.startsWith(markPrefix()))
    .map(([name, value]) => [name.slice(markPrefix().length), decodeName(Buffer.from(value, "base64"))]);
  return Object.fromEntries(marks);
}

/** What the view at a path is made of: `upper` laid over `lower`. Below a renamed folder, `lower` is another path. */
interface Stack {
  upper: string | undefined;
  lower: string | undefined;
}

/** The top of a stack, and the real folder that shows through it, if one does. See the kernel's overlayfs.rst. */
function lookAt({ upper, lower }: Stack, root: string): { left: Difference["left"]; beneath?: string } {
  const source = upper ?? lower;
  const entry = source === undefined ? null : glance(source);
  // A whiteout, which marks a deletion, is a device.
  if (source === undefined || !entry || entry.type === "special") return { left: null };
  const { origin, redirect, opaque } = upper === undefined ? noMarks : marksOn(upper, entry);
  const left = { entry, source, isOnLayer: upper !== undefined, isCopiedUp: origin !== undefined };
  if (entry.type !== "folder" || opaque === "y") return { left };

  const base = redirect?.startsWith("/") ? root : lower && dirname(lower);
  const beneath = redirect && base ? join(base, redirect) : lower;
  return beneath !== undefined && glance(beneath)?.type === "folder" ? { left, beneath } : { left };
}

/** Walks the command's view wherever it may differ from the real files, beginning with the root. */
export function differencesIn({ root, folder }: Layer, skip: Skip): Difference[] {
  const found: Difference[] = [];
  const visit = (path: string, real: State, stack: Stack): void => {
    if (found.length > mostCapturedPaths) throw new Error(`A capture holds at most ${mostCapturedPaths} paths`);
    const { left, beneath } = lookAt(stack, root);
    found.push({ path, real, left });

    const upper = left?.entry.type === "folder" ? stack.upper : undefined;
    const actual = real?.type === "folder" ? path : undefined;
    const upperNames = new Set(upper === undefined ? [] : namesIn(upper));
    // Where the real folder shows through in its own place, only what is on the layer can differ.
    const others = beneath === path ? [] : [beneath, actual].flatMap((side) => (side ? namesIn(side) : []));
    for (const name of new Set([...upperNames, ...others])) {
      const [child, lower] = [join(path, name), beneath && join(beneath, name)];
      if (skip(child)) continue;
      visit(child, actual ? glance(child) : null, {
        upper: upper && upperNames.has(name) ? join(upper, name) : undefined,
        lower: lower && !skip(lower) ? lower : undefined,
      });
    }
  };
  visit(root, glance(root), { upper: join(folder, "upper"), lower: root });
  return found;
}
