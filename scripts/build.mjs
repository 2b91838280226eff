// Builds the command into dist/, or into the folder that is given.
import { bundle } from "./bundle.mjs";

await bundle({}, process.argv[2] ?? "dist");
