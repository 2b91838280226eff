import { isUtf8 } from "node:buffer";
import { relative } from "node:path";
import { isWithin } from "@qualm/core";
import { bytesOf, type Content } from "./content.ts";
import { type Entry, sameContent, sameSubstance } from "./entry.ts";

type Side = (Entry & { read: Content }) | null;
export type Sides = { path: string; old: Side; new: Side };

const largestFileBytes = 1 << 20;
const longestDiff = 4 << 20;
const mostEdits = 5000;

/** Undefined for content that is not shown line by line. */
function textOf(side: Side): string | undefined {
  if (side?.type === "link") return `${side.content}\n`;
  if (side?.type !== "file") return "";
  if (side.size > largestFileBytes) return undefined;
  const bytes = bytesOf(side.read);
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

function describe(side: Side): string {
  return side ? `${side.type} ${side.mode.toString(8)} ${side.uid}:${side.gid}` : "nothing";
}

export async function unifiedDiff(all: readonly Sides[], workspace: string): Promise<string> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  const changed = all.filter((sides) => !sameSubstance(sides.old, sides.new));
  let diff = "";
  for (const [index, sides] of changed.entries()) {
    if (diff.length > longestDiff) return `${diff}… and ${changed.length - index} more paths\n`;
    const name = isWithin(sides.path, workspace) ? `/${relative(workspace, sides.path)}` : sides.path;
    const [was, is] = [describe(sides.old), describe(sides.new)];
    diff += `diff a${name} b${name}\n${was === is ? "" : `${was} → ${is}\n`}`;
    if (sameContent(sides.old, sides.new)) continue;

    const [oldText, newText] = [textOf(sides.old), textOf(sides.new)];
    if (oldText === "" && newText === "") continue;
    const [oldName, newName] = [sides.old ? `a${name}` : "/dev/null", sides.new ? `b${name}` : "/dev/null"];
    const options = { context: 3, maxEditLength: mostEdits, headerOptions: FILE_HEADERS_ONLY };
    const isText = oldText !== undefined && newText !== undefined;
    const patch = isText && createTwoFilesPatch(oldName, newName, oldText, newText, undefined, undefined, options);
    diff += patch || `Files ${oldName} and ${newName} differ\n`;
  }
  return diff;
}
