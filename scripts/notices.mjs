import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

/** The licences of the packages that the bundled files come from. */
export async function noticesFor(files) {
  const packages = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = [...packages].sort().map(async (folder) => {
    const { name, version, license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
    const licenceFiles = (await readdir(folder)).filter((file) => /^(?:licen[sc]e|notice)/i.test(file));
    const texts = await Promise.all(licenceFiles.map((file) => readFile(join(folder, file), "utf8")));
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return (await Promise.all(notices)).join(`\n${"-".repeat(80)}\n`);
}
