import { fileResource, isJsonObject, type Json, type Place } from "@qualm/core";
import { bytesContent, bytesOf, type Content, fileContent } from "./content.ts";
import { type Digest, type State, sameSubstance } from "./entry.ts";
import { isStored, type Store, saving, storedContent } from "./store.ts";

export type Change = {
  path: string;
  before: State;
  after: State;
  /** A hard link to the old file that the step left alone. */
  twin?: string;
  /** Where the new content waits on a layer. */
  staged?: string;
};

/** For a command that acts on the real files, whose changes are known only by comparing afterwards. */
export type Watch = {
  /** All below these paths is in `changes`, so whatever else turns up there is new. */
  roots: string[];
  /** Paths below the roots that were left out. */
  skipped: string[];
  /** When the files were read. */
  takenNs: string;
};

export type Capture = {
  changes: Change[];
  watch?: Watch;
  /** The attempt whose folder holds the layer and the time of death. */
  attempt?: string;
  /** Another program was to run the step. `intended` are the hashes of the content that it was to write. */
  hosted?: { intended: string[] };
};

const largestLoggedBytes = 4096;

/** A change of times or link counts alone, such as a folder's when a file in it comes or goes. */
export function isTouch({ before, after }: Change): boolean {
  return sameSubstance(before, after);
}

/** The new content of a change that is yet to be applied. */
export function contentAfter({ after, staged }: Change, store: Store): Content {
  return staged ? fileContent(staged) : storedContent(store, after?.content ?? "");
}

/** The form that goes into the log: the capture itself if it is small, or else its hash in the store. */
export async function seal(capture: Capture, save: Digest): Promise<Json> {
  const text = JSON.stringify(capture);
  const isSmall = text.length <= largestLoggedBytes;
  return { kind: "files", ...(isSmall ? JSON.parse(text) : { manifest: await save(bytesContent(Buffer.from(text))) }) };
}

/** As `seal`, for a capture whose content is saved already. */
export function sealAlone(capture: Capture, place: Place): Promise<Json> {
  return seal(capture, (manifest) => saving(place, (save) => save(manifest)));
}

export function isFileCapture(logged: Json): logged is { kind: "files"; manifest?: string } {
  return isJsonObject(logged) && logged.kind === "files";
}

/** Undefined if the manifest has been collected. */
export function unseal(logged: Json, store: Store): Capture | undefined {
  if (!isFileCapture(logged)) throw new Error("This is not a capture of files");
  if (logged.manifest === undefined) return logged as unknown as Capture;
  if (!isStored(store.home, logged.manifest)) return undefined;
  return JSON.parse(bytesOf(storedContent(store, logged.manifest)).toString());
}

/** The files that a step really changed. Undefined if only its effects can tell, as after a crash of a direct command. */
export function changedResources(logged: Json, store: Store): string[] | undefined {
  const capture = isFileCapture(logged) ? unseal(logged, store) : undefined;
  if (!capture || capture.watch) return undefined;
  return capture.changes.filter((change) => !isTouch(change)).map(({ path }) => fileResource(path));
}
