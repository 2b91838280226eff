import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isWithin, type Json, type JsonObject, type MappedEffect, withTildeAs } from "@qualm/core";

// What Qualm knows of @modelcontextprotocol/server-filesystem.

/** The name by which it introduces itself. */
export const filesystemServerName = "secure-filesystem-server";
export const rootsToolName = "list_allowed_directories";

const reads = (path: string): MappedEffect[] => [{ verb: "read", path }];

const effectsByTool = new Map<string, MappedEffect[]>([
  ["read_file", reads("path")],
  ["read_text_file", reads("path")],
  ["read_media_file", reads("path")],
  ["read_multiple_files", reads("paths")],
  ["list_directory", reads("path")],
  ["list_directory_with_sizes", reads("path")],
  ["directory_tree", reads("path")],
  ["search_files", reads("path")],
  ["get_file_info", reads("path")],
  [rootsToolName, [{ verb: "read" }]],
  ["write_file", [{ verb: "modify", path: "path" }]],
  ["edit_file", [{ verb: "modify", path: "path" }]],
  ["create_directory", [{ verb: "create", path: "path" }]],
  [
    "move_file",
    [
      { verb: "delete", path: "source" },
      { verb: "modify", path: "destination" },
    ],
  ],
]);

export function filesystemEffects(tool: string, { dryRun, path }: JsonObject): MappedEffect[] | undefined {
  const changesNothing = tool === "edit_file" ? dryRun === true : tool === "create_directory" && isFolder(`${path}`);
  return changesNothing ? reads("path") : effectsByTool.get(tool);
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The folders in its answer to `list_allowed_directories`, if they are all on this machine. */
export function rootsIn(answer: string): string[] | undefined {
  const [heading, ...roots] = answer.split("\n");
  return heading === "Allowed directories:" && roots.length > 0 && roots.every(isFolder) ? roots : undefined;
}

/**
 * The arguments with each path as the server will resolve it. Without its roots, a relative path stays as it is.
 * The gateway sends these on, so that what was priced is what is changed.
 */
export function withResolvedPaths(tool: string, args: JsonObject, roots: readonly string[] = []): JsonObject {
  const resolved = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(resolved);
    if (typeof value !== "string") return value;
    const path = withTildeAs(homedir(), value);
    const candidates = (path.startsWith("/") ? ["/"] : roots).map((root) => resolve(root, path));
    const chosen = candidates.find((each) => roots.some((root) => isWithin(each, root))) ?? candidates[0];
    return chosen === undefined ? value : spelledAsOnDisk(chosen);
  };
  const names = (effectsByTool.get(tool) ?? []).map(({ path }) => path);
  return Object.fromEntries(
    Object.entries(args).map(([name, value]) => [name, names.includes(name) && value ? resolved(value) : value]),
  );
}

/** The server takes a missing name for an existing one that differs only in its Unicode form. */
function spelledAsOnDisk(path: string): string {
  if (path === "/" || existsSync(path)) return path;
  const [folder, name] = [spelledAsOnDisk(dirname(path)), basename(path)];
  const names = isFolder(folder) && !existsSync(join(folder, name)) ? readdirSync(folder) : [];
  return join(folder, names.find((each) => each.normalize() === name.normalize()) ?? name);
}
