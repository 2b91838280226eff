import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

// The hook's bundle holds the JavaScript of two native packages. This stands in for their search for their binaries.

const { platform, arch } = process;

/** Resolving the package's name would start Node's loader for ES modules, as it has `exports`. */
function requireFrom(name: string): NodeJS.Require {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const manifest = folders.map((folder) => join(folder, name, "package.json")).find((path) => existsSync(path));
  if (!manifest) throw new Error(`The package ${name} is not installed.`);
  return createRequire(realpathSync.native(manifest));
}

export function loadExtensions(): unknown {
  return requireFrom("fs-native-extensions")(`./prebuilds/${platform}-${arch}/fs-native-extensions.node`);
}

export function loadSqlite(): unknown {
  const hasMusl = platform === "linux" && readFileSync("/proc/self/maps", "latin1").includes("/ld-musl-");
  const library = { linux: hasMusl ? "-musl" : "-gnu", win32: "-msvc" }[platform as string] ?? "";
  return requireFrom("libsql")(`@libsql/${platform}-${arch}${library}${arch === "arm" ? "eabihf" : ""}`);
}
