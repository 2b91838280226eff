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
  return inner === outer || inner.startsWith(outer.endsWith("/") ? outer : `${outer}/`);
}

export function overlaps(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}
