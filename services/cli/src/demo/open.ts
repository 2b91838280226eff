import { spawn } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { applyFleet, type Host, type Runtime } from "@qualm/runtime";
import { startServer } from "@qualm/server";
import { serve } from "@qualm/worker";
import { print } from "../output.ts";
import { stopSignal } from "../stop-signal.ts";

const tokenLifeMs = 12 * 3_600_000;

const fleet = {
  name: "shop",
  agents: [
    { name: "janitor", role: "Keeps the disk tidy." },
    { name: "migrator", role: "Changes the schema and the data." },
    { name: "archivist", role: "Archives what is no longer used." },
    { name: "reporter", role: "Counts the open orders.", budget: { steps: 5 } },
    { name: "default", role: "Runs what you start yourself." },
  ],
  schedules: [
    {
      name: "count-orders",
      agent: "reporter",
      every: "1m",
      steps: [
        {
          tool: "sql",
          args: { database: "shop.db", query: "select count(*) as open from orders where status = 'open'" },
        },
        { tool: "fs.write", args: { path: "reports/orders.log", content: "Counted the open orders.\n", append: true } },
      ],
    },
  ],
};

/** Keeps the demo's fleet at work, and serves the console on it, until the process is told to stop. */
export async function openConsole(runtime: Runtime, host: Host, workspace: string): Promise<void> {
  const stop = stopSignal();
  await applyFleet(runtime, fleet, workspace, "operator");
  const server = await startServer(runtime, host, { port: 0, folder: workspace });
  try {
    const token = await server.tokens.create({ name: "operator", role: "admin", forMs: tokenLifeMs }, "operator");
    const link = `${server.url}/#token=${token}`;
    // The browser is given a file, as any user of the machine can read a process's arguments.
    const page = join(runtime.settings.home, "console.html");
    await writeFile(page, `<meta http-equiv="refresh" content="0; url=${link}">\n`, { mode: 0o600 });
    const onReady = (): void => {
      print("", `The fleet is still running at ${server.url}, and one question waits for you. Ctrl-C ends it.`);
      if (!process.stdout.isTTY) return print(`To sign in, open ${page} in a browser.`);
      // `print` would redact the token.
      process.stdout.write(`If no browser opens, sign in with:\n  ${link}\n`);
      const opener = process.platform === "darwin" ? "open" : "xdg-open";
      spawn(opener, [page], { stdio: "ignore", detached: true })
        .on("error", () => {})
        .unref();
    };
    await serve(runtime, { host, stop, onReady });
  } finally {
    await server.close();
  }
}
