import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chown, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { logTail } from "./log-file.mjs";
import { tether } from "./tether.mjs";

/** @import { Launch, Recipe } from "./recipe.d.mts" */

/** @type {Recipe} */
export const postgres = {
  program: { command: "postgres", apt: "postgresql", conda: "postgresql", brew: "postgresql@17" },
  variable: "QUALM_DATABASE_URL",
  readyLine: /database system is ready to accept connections/,
  // Fast and immediate shutdown. KILL would leave the backends behind.
  stopSignal: "INT",
  crashSignal: "QUIT",
  address: ({ port, password }) => `postgres://qualm:${password}@127.0.0.1:${port}/postgres`,

  async prepare(base, { port, password }, logFile) {
    const account = process.getuid?.() === 0 ? unprivilegedAccount() : undefined;
    const owned = { ...base, account };
    if (!existsSync(join(base.cwd, "data"))) await createCluster(owned, password, logFile);
    const settings = [`port=${port}`, "listen_addresses=127.0.0.1", "unix_socket_directories=", "max_connections=300"];
    return onDataFolder("data", { ...owned, args: settings.flatMap((setting) => ["-c", setting]) });
  },
};

/**
 * Postgres refuses to run as root.
 * @returns {{ uid: number, gid: number }}
 */
function unprivilegedAccount() {
  for (const user of ["postgres", "nobody"]) {
    const [uid, gid] = ["-u", "-g"].map((flag) => Number(spawnSync("id", [flag, user], { encoding: "utf8" }).stdout));
    if (uid && gid) return { uid, gid };
  }
  throw new Error("Postgres can't run as root, and there is no user `postgres` or `nobody` to run it as.");
}

/**
 * Postgres opens its data by absolute path, which another account can't follow through root's private folders.
 * On Linux, the working folder of the parent process is a way in that needs no permission loosened.
 * @param {string} folder
 * @param {Launch} launch
 * @returns {Launch}
 */
function onDataFolder(folder, launch) {
  if (!launch.account || process.platform !== "linux") {
    return { ...launch, args: [...launch.args, "-D", join(launch.cwd, folder)] };
  }
  const script = `cd / && exec "$@" -D "/proc/$PPID/cwd/${folder}"`;
  return { ...launch, file: "/bin/sh", args: ["-c", script, "sh", launch.file, ...launch.args] };
}

/**
 * Builds the cluster under another name, so that an interrupted attempt is never taken for a finished one.
 * @param {Omit<Launch, "args">} base
 * @param {string} password
 * @param {string} logFile
 * @returns {Promise<void>}
 */
async function createCluster(base, password, logFile) {
  const draft = join(base.cwd, "draft");
  await rm(draft, { recursive: true, force: true });
  if (base.account) await chown(base.cwd, base.account.uid, base.account.gid);
  const initdb = join(dirname(base.file), "initdb");
  const options = ["--username=qualm", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--pwfile=/dev/stdin"];
  // The password goes through a pipe, so it is never on a command line or in a file of the other account.
  const args = ["-c", 'printf "%s\\n" "$PASSWORD" | "$@"', "sh", initdb, ...options];
  const launch = onDataFolder("draft", { ...base, file: "/bin/sh", args, env: { ...base.env, PASSWORD: password } });
  const status = await tether(launch, logFile, "TERM").exited;
  if (status !== 0) throw new Error(`initdb failed. ${await logTail(logFile)}`);
  await rename(draft, join(base.cwd, "data"));
}
