import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const name = "fs-native-extensions";

/** The cached bundles hold this package's JavaScript. This stands in for its search for its binary. */
export function loadExtensions(): unknown {
  const require = createRequire(import.meta.url);
  const binary = `prebuilds/${process.platform}-${process.arch}/${name}.node`;
  // Resolving the package's name would start Node's loader for ES modules, as it has `exports`.
  const path = (require.resolve.paths(name) ?? []).map((folder) => join(folder, name, binary)).find(existsSync);
  if (!path) throw new Error(`The package ${name} is not installed, or has no ${binary}.`);
  return require(path);
}
