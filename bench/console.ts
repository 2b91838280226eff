import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Environment, openRuntime } from "@qualm/runtime";
import { startServer } from "@qualm/server";
import { openHost } from "@qualm/worker";
import { launchChromium } from "../infra/chromium.mjs";
import { type Figure, percentile, timeEach } from "../packages/lab/src/bench/figure.ts";
import { writeBusyLog } from "./console-log.ts";

/** The log takes a minute or two to write, so it is kept. Delete the folder for a new one. */
const home = resolve("node_modules/.cache/qualm-console-log");
const rounds = 5;
const patienceMs = 300_000;

/** Each view's address, and what shows once it can be used. */
const views = {
  inbox: ["inbox", ".question .rows .badge.good"],
  fleet: ["fleet", ".main-cell"],
  runs: ["runs", ".run-row"],
  run: ["runs/b00000a00", ".step"],
  incident: ["incident", ".event[aria-current=true]"],
  "incident, whole log": ["incident?from=1", ".event[aria-current=true]"],
  trust: ["trust", ".chart canvas"],
  memory: ["memory", "blockquote"],
  drift: ["drift", ".stats"],
  policy: ["policy", ".diff"],
} as const;

export async function measure(): Promise<Figure[]> {
  const env = { PATH: process.env.PATH, QUALM_HOME: home };
  if (!existsSync(join(home, "complete"))) {
    await rm(home, { recursive: true, force: true });
    const writer = await openRuntime({ env });
    await writeBusyLog(writer);
    await writer.close();
    await writeFile(join(home, "complete"), "");
  }
  return [...(await timeViews(env, "no snapshots")), ...(await timeViews(env, "restarted"))];
}

/** With no snapshots, as after an erasure, each view's first load folds the log. The second pass finds what it saved. */
async function timeViews(env: Environment, start: "no snapshots" | "restarted"): Promise<Figure[]> {
  if (start === "no snapshots") {
    const cleaner = await openRuntime({ env });
    await cleaner.log.snapshots.clear();
    await cleaner.close();
  }
  const runtime = await openRuntime({ env });
  const host = await openHost(runtime);
  const server = await startServer(runtime, host, { port: 0, folder: home });
  const token = await server.tokens.create({ name: `bench-${Date.now()}`, role: "admin", forMs: 3_600_000 }, "bench");
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(patienceMs);
  await page.addInitScript(`localStorage.setItem("qualm.token", "${token}")`);

  const figures: Figure[] = [];
  const note = (name: string, value: number): unknown => figures.push({ case: `console: ${name}`, value, unit: "ms" });
  // Playwright's own waits back off to half a second, which would be counted too.
  const shown = (selector: string): Promise<unknown> =>
    page.evaluate(`(async () => {
      for (const end = Date.now() + ${patienceMs}; !document.querySelector(${JSON.stringify(selector)}); ) {
        if (Date.now() > end) throw new Error(document.body?.innerText);
        await new Promise(requestAnimationFrame);
      }
    })()`);
  let loads = 0;
  for (const [name, [address, selector]] of Object.entries(views)) {
    const cpuBefore = process.cpuUsage();
    const samples = await timeEach(start === "restarted" ? rounds : 1, async () => {
      await page.goto(`${server.url}/?load=${loads++}#/${address}`, { waitUntil: "commit" });
      await shown(selector);
    });
    const { user, system } = process.cpuUsage(cpuBefore);
    note(`${name}, server's CPU time a load, ${start}`, (user + system) / 1000 / samples.length);
    note(`${name}, first page load, ${start}`, percentile(samples.slice(0, 1), 1));
    if (start === "restarted") note(`${name}, median page load`, percentile(samples, 0.5));
  }

  const end = await runtime.log.lastPosition();
  const scrubs = await timeEach(20, async (index) => {
    const position = Math.round(end * (((index + 1) * 0.618) % 1));
    const response = await fetch(`${server.url}/v1/views/scene?position=${position}`, {
      headers: { authorization: `Bearer ${token}` },
    });
    if (!response.ok) throw new Error(await response.text());
    await response.json();
  });
  note(`slowest of 20 scrubs across ${end} events, ${start}`, percentile(scrubs, 1));
  await browser.close();
  await server.close();
  await host.close();
  await runtime.close();
  return figures;
}
