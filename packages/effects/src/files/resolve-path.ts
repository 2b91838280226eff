import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { dirname } from "node:path";

/** Where the link at a path points, or undefined if it is no link. */
export type LinkReader = (path: string) => string | undefined;

// Linux gives up after as many.
const mostLinks = 40;

/** What is at a path, without following a last link. Undefined if nothing is, or it may not be looked at. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function readLink(path: string): string | undefined {
  try {
    return statOf(path)?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Resolves a path as the kernel does: `..` climbs from where a link led, and a trailing slash follows a last link.
 * The path need not exist. `from` is an absolute folder whose links are already resolved.
 */
export function resolvePath(path: string, from: string, followLast: boolean, linkAt: LinkReader = readLink): string {
  let resolved = path.startsWith("/") ? "/" : from;
  const pending = path.split("/").reverse();
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      resolved = dirname(resolved);
      continue;
    }
    const next = resolved === "/" ? `/${name}` : `${resolved}/${name}`;
    const mayFollow = (followLast || pending.length > 0) && links < mostLinks && !isPerProcess(next);
    const target = mayFollow ? linkAt(next) : undefined;
    if (target === undefined) {
      resolved = next;
      continue;
    }
    links++;
    if (target.startsWith("/")) resolved = "/";
    pending.push(...target.split("/").reverse());
  }
  return resolved;
}

/** These links lead somewhere else for the command than for Qualm. */
function isPerProcess(path: string): boolean {
  return /^\/(dev\/(std(in|out|err)|fd)|proc\/(self|thread-self))$/.test(path);
}
