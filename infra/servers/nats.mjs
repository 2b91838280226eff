import { writeFile } from "node:fs/promises";
import { join } from "node:path";

/** @type {import("./recipe.d.mts").Recipe} */
export const nats = {
  program: { command: "nats-server", apt: "nats-server", conda: "nats-server", brew: "nats-server" },
  variable: "QUALM_NATS_URL",
  readyLine: /Server is ready/,
  stopSignal: "INT",
  crashSignal: "KILL",
  address: ({ port, password }) => `nats://qualm:${password}@127.0.0.1:${port}`,

  async prepare(base, { port, password }) {
    // In a file, because every local user can read a command line.
    const configuration = [
      `listen: "127.0.0.1:${port}"`,
      `authorization { user: "qualm", password: "${password}" }`,
      `jetstream { store_dir: "data" }`,
    ];
    await writeFile(join(base.cwd, "nats.conf"), `${configuration.join("\n")}\n`, { mode: 0o600 });
    return { ...base, args: ["--config", "nats.conf"] };
  },
};
