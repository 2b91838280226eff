import { InputError, isWithin, type Place } from "@qualm/core";
import { bytesContent, type Content, fileContent, hashOf } from "../capture/content.ts";
import { unifiedDiff } from "../capture/diff.ts";
import { freshEntry, glance } from "../capture/entry.ts";
import { targetOf } from "./paths.ts";
import type { writeTool } from "./write.ts";

/** What a write would do to a file in the workspace. */
export async function previewWrite(args: Parameters<typeof writeTool.run>[0], place: Place): Promise<string> {
  const { path, effect } = targetOf("write", args.path, place);
  const old = glance(path);
  // A diff shows the old content, and an approver is not thereby entitled to every file on the machine.
  if (!isWithin(path, place.workspace) || effect.tags?.includes("governance") || (old && old.type !== "file"))
    throw new InputError("Only a regular file in the workspace can be compared.");

  const added = Buffer.from(args.content, args.encoding);
  const kept = args.append && old ? old.size : 0;
  const read: Content = function* () {
    if (kept > 0) yield* fileContent(path)();
    yield* bytesContent(added)();
  };
  const before = old && { ...old, read: fileContent(path), content: await hashOf(fileContent(path)) };
  const after = { ...(old ?? freshEntry("file", path)), size: kept + added.length, read, content: await hashOf(read) };
  return unifiedDiff([{ path, old: before, new: after }], place.workspace);
}
