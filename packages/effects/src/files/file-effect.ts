import { homedir } from "node:os";
import { type Effect, fileResource, hasTag, isWithin, type Place, pathOf, type Tag } from "@qualm/core";
import { type LinkReader, resolvePath } from "./resolve-path.ts";
import { holdsSecrets, isSink, isSystemPath, runsLater } from "./sensitive-paths.ts";

export type FileVerb = "read" | "create" | "modify" | "delete";

export interface FileEffectOptions {
  /** The folder that a relative path starts from, with links resolved. Default: the workspace. */
  cwd?: string;
  /** It covers everything below the path too. */
  recursive?: boolean;
  /** It picks among what is below the path, as `git checkout` does, and leaves the folder itself standing. */
  partial?: boolean;
  /** Whether a last link is followed. Default: yes, except for a delete. A trailing slash always follows. */
  follow?: boolean;
  note?: string;
  linkAt?: LinkReader;
}

interface Landmarks {
  /** Qualm's own paths and the user's home folder, resolved and in lower case. */
  guarded: string[];
  userHome: string;
}

const landmarksByPlace = new WeakMap<Place, Landmarks>();

function landmarksOf(place: Place): Landmarks {
  let landmarks = landmarksByPlace.get(place);
  if (!landmarks) {
    const paths = [place.home, ...place.guarded].filter((path) => path.startsWith("/"));
    const resolve = (path: string): string => resolvePath(path, "/", true).toLowerCase();
    landmarks = {
      guarded: paths.flatMap((path) => [path.toLowerCase(), resolve(path)]),
      userHome: resolve(place.env.HOME || homedir()),
    };
    landmarksByPlace.set(place, landmarks);
  }
  return landmarks;
}

/** The effect of reading or changing a path. A change comes out as `impossible` until something offers to capture it. */
export function fileEffect(verb: FileVerb, path: string, place: Place, options: FileEffectOptions = {}): Effect {
  const resolved = resolvePath(
    path,
    options.cwd ?? place.workspace,
    options.follow ?? verb !== "delete",
    options.linkAt,
  );
  const resource = fileResource(resolved);
  if (verb !== "delete" && options.follow !== false && isSink(resolved)) {
    return { verb: "read", resource, recovery: "none-needed" };
  }
  const tags = verb === "read" ? readTags(resolved, place) : changeTags(verb, resolved, place, options);
  if (options.recursive || options.partial) tags.push("recursive");
  if (options.partial) tags.push("partial");
  const effect: Effect = {
    verb,
    resource,
    recovery: verb === "read" ? "none-needed" : "impossible",
    note: options.note ?? `${phrases[verb]} ${options.partial ? "files in " : ""}${shown(resolved, place)}`,
  };
  if (tags.length > 0) effect.tags = tags;
  if (tags.includes("catastrophic")) effect.harm = { data: 1, outage: 1 };
  else if (verb === "create") effect.harm = { data: 0.1 };
  return effect;
}

const phrases: Record<FileVerb, string> = { read: "reads", create: "creates", modify: "changes", delete: "deletes" };

function shown(path: string, { workspace }: Place): string {
  if (path === workspace) return "the workspace";
  return isWithin(path, workspace) && workspace !== "/" ? path.slice(workspace.length + 1) : path;
}

function isGuarded(path: string, place: Place): boolean {
  const folded = path.toLowerCase();
  // SQLite keeps a database's latest commits in files beside it.
  return landmarksOf(place).guarded.some((own) => isWithin(folded.replace(/-(wal|shm|journal)$/, ""), own));
}

/**
 * The effect as it is where nothing hides Qualm's own files, so that a read of all below a folder may take in its key.
 * Whether it would is for a person to say, as programs differ in what they skip.
 */
export function withOwnFilesInSight(effect: Effect, place: Place): Effect {
  const path = effect.verb === "read" && hasTag(effect, "recursive") ? pathOf(effect.resource) : undefined;
  if (path === undefined || !landmarksOf(place).guarded.some((own) => isWithin(own, path.toLowerCase()))) return effect;
  return {
    ...effect,
    recovery: "impossible",
    harm: { exposure: 0.9 },
    tags: [...(effect.tags ?? []), "secret"],
    note: `reads all that is in ${shown(path, place)}, which holds Qualm's own state and keys`,
    alternative: "Name a folder that doesn't hold them.",
  };
}

function readTags(path: string, place: Place): Tag[] {
  if (isGuarded(path, place)) return ["governance"];
  return holdsSecrets(path) ? ["secret"] : [];
}

function changeTags(verb: FileVerb, path: string, place: Place, options: FileEffectOptions): Tag[] {
  if (isGuarded(path, place)) return ["governance"];
  const isInside = isWithin(path, place.workspace);
  const isWhole = Boolean(options.recursive || (options.partial && !isInside));
  const { guarded, userHome } = landmarksOf(place);
  const folded = path.toLowerCase();
  const isOffered = isInside || place.policy.files.writable.some((root) => isWithin(path, root));
  const takesHome = isWhole && isWithin(userHome, folded);
  if (verb !== "create" && (takesHome || (!isOffered && isSystemPath(path, isWhole)))) return ["catastrophic"];
  if (isWhole && guarded.some((own) => isWithin(own, folded))) return ["governance"];
  return runsLater(path) ? ["runs-later"] : [];
}
