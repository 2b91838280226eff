import { fileURLToPath, pathToFileURL } from "node:url";

export function fileResource(absolutePath: string): string {
  return pathToFileURL(absolutePath).href;
}

/** The path of a `file:///` resource on this machine. */
export function pathOf(resource: string): string | undefined {
  return resource.startsWith("file:///") ? fileURLToPath(resource) : undefined;
}

/** The path with a leading `~` read as a shell would. Left as it is, that makes a folder which invites `rm -rf ~`. */
export function withTildeAs(userHome: string, path: string): string {
  return path === "~" || path.startsWith("~/") ? userHome + path.slice(1) : path;
}

/** Whether `inner` is `outer` or lies below it. Works on resources and on absolute paths. */
export function isWithin(inner: string, outer: string): boolean {
  const endsAtPart = inner.length === outer.length || inner[outer.length] === "/" || outer.at(-1) === "/";
  return endsAtPart && inner.startsWith(outer);
}

export function overlaps(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}
