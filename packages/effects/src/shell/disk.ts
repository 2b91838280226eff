import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isWithin } from "@qualm/core";
import { type LinkReader, readLink, resolvePath, statOf } from "../files/resolve-path.ts";
import { limits } from "./limits.ts";

type Entry =
  | { kind: "folder" }
  | { kind: "file"; content: string }
  | { kind: "link"; target: string }
  | { kind: "copy"; of: string };

/** The files as a command will find them: the real ones, under what earlier commands of the same line have made. */
export class Disk {
  readonly #made = new Map<string, Entry>();
  readonly #copies: { path: string; of: string }[] = [];
  readonly #changed = new Set<string>();
  readonly #deleted: string[] = [];
  readonly #links = new Map<string, string | undefined>();

  readonly linkAt: LinkReader = (path) => {
    const origin = this.#originOf(path);
    const entry = this.#made.get(origin);
    if (entry?.kind === "link") return entry.target;
    if (!this.#links.has(origin)) this.#links.set(origin, readLink(origin));
    return this.#links.get(origin);
  };

  resolve(path: string, cwd: string, followLast = true): string {
    return resolvePath(path, cwd, followLast, this.linkAt);
  }

  make(path: string, entry: Entry): void {
    if (entry.kind === "copy") {
      const of = this.#originOf(entry.of);
      this.#made.delete(path);
      this.#copies.unshift({ path, of });
    } else this.#made.set(path, entry);
  }

  noteChange(path: string, isDeleted: boolean): void {
    if (isDeleted) this.#deleted.push(path);
    else this.#changed.add(path);
  }

  /** Whether an earlier command changed the file in a way that `read` doesn't show. */
  isEdited(path: string): boolean {
    return this.#changed.has(path) && !this.#made.has(path);
  }

  mayBeGone(path: string): boolean {
    return this.#deleted.some((deleted) => isWithin(path, deleted));
  }

  kindOf(path: string): "folder" | "file" | undefined {
    const origin = this.#originOf(path);
    const entry = this.#made.get(origin);
    if (entry) return entry.kind === "folder" ? "folder" : "file";
    const stat = statOf(origin);
    return stat && (stat.isDirectory() ? "folder" : "file");
  }

  list(folder: string): string[] {
    const origin = this.#originOf(folder);
    const made = [...this.#made.keys(), ...this.#changed, ...this.#copies.map(({ path }) => path)]
      .filter((path) => dirname(path) === folder || dirname(path) === origin)
      .map((path) => basename(path));
    try {
      return [...new Set([...readdirSync(origin), ...made])];
    } catch {
      return [...new Set(made)];
    }
  }

  /** The text of a regular file, cut off just past the limit on characters. */
  read(path: string, mostCharacters: number = limits.characters): string | undefined {
    const origin = this.#originOf(path);
    const entry = this.#made.get(origin);
    if (entry) return entry.kind === "file" ? entry.content : undefined;
    const stat = statOf(origin);
    if (!stat?.isFile()) return undefined;
    try {
      const descriptor = openSync(origin, "r");
      const buffer = Buffer.allocUnsafe(Math.min(stat.size, mostCharacters + 1));
      try {
        return buffer.toString("utf8", 0, readSync(descriptor, buffer));
      } finally {
        closeSync(descriptor);
      }
    } catch {
      return undefined;
    }
  }

  /** Where the file at a path is now, if an earlier command moves or copies it there. */
  #originOf(path: string): string {
    if (this.#copies.length === 0 || this.#made.has(path)) return path;
    for (const copy of this.#copies) {
      if (!isWithin(path, copy.path)) continue;
      const origin = copy.of + path.slice(copy.path.length);
      if (this.#made.has(origin) || statOf(origin)) return origin;
    }
    return path;
  }
}
