import { createRequire } from "node:module";
import { requireProgram } from "./servers/programs.mjs";

/** Starts the system's Chromium, headless. One that is missing is installed first, as the servers are. */
export async function launchChromium() {
  const { file, env } = await requireProgram({ command: "chromium", apt: "chromium", brew: "--cask chromium" });
  // Playwright reads its own files at run time, so it must stay out of the benchmarks' bundle.
  const { chromium } = createRequire(import.meta.url)("playwright-core");
  return chromium.launch({
    executablePath: file,
    env: { ...process.env, ...env },
    args: ["--disable-gpu", "--disable-quic"],
  });
}
