import { readFile } from "node:fs/promises";
import type { Hono } from "hono";

/** Agents write much of what the page shows, so nothing runs, loads or leaves but the console's own files and API. */
const contentSecurityPolicy = [
  "default-src 'none'",
  ...["script", "style", "font", "img", "connect"].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const files = {
  "/": ["index.html", "text/html; charset=utf-8"],
  "/console/main.js": ["main.js", "text/javascript; charset=utf-8"],
  "/console/main.css": ["main.css", "text/css; charset=utf-8"],
  "/console/font.woff2": ["font.woff2", "font/woff2"],
  "/console/icon.svg": ["icon.svg", "image/svg+xml"],
} as const;

/** The files hold no data, so they need no token. The build puts them beside the bundled server. */
export function addConsoleFiles(app: Hono): Hono {
  for (const [path, [name, type]] of Object.entries(files)) {
    app.get(path, async (http) => {
      const content = await readFile(new URL(`console/${name}`, import.meta.url));
      const headers = { "content-type": type, "content-security-policy": contentSecurityPolicy };
      return http.body(new Uint8Array(content), 200, headers);
    });
  }
  return app;
}
