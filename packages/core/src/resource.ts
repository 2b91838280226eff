import { fileURLToPath, pathToFileURL } from "node:url";

export function fileResource(absolutePath: string): string {
  return pathToFileURL(absolutePath).href;
}

/** The path of a `file:///` resource on this machine. */
export function pathOf(resource: string): string | undefined {
  return resource.startsWith("file:///") ? fileURLToPath(resource) : undefined;
}

/** Whether `inner` is `outer` or lies below it. Works on resources and on absolute paths. */
export function isWithin(inner: string, outer: string): boolean {
  const endsAtPart = inner.length === outer.length || inner[outer.length] === "/" || outer.at(-1) === "/";
  return endsAtPart && inner.startsWith(outer);
}

export function overlaps(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}
