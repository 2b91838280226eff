import { existsSync } from "node:fs";
import { mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fleetStream, InputError, runStream } from "@qualm/core";
import { copyLog, type EventLog, openLog, verifyLog } from "@qualm/log";
import { adoptCaptures } from "@qualm/tools";
import { createHome } from "../home.ts";
import { unfinishedRuns } from "../operations/report.ts";
import { RunWatch } from "../operations/watch.ts";
import { type Environment, logLocation, personIn, readSettings, type Settings } from "../settings.ts";
import { copyDurably, forEachFile, sync } from "./files.ts";
import { keyName, opens, presentKey, textAt } from "./key.ts";
import { captureKeyName, logName, type Manifest, readManifest } from "./manifest.ts";

export interface RestoreOptions {
  keyFile?: string;
  /** Restores the log alone, with its secrets lost. */
  withoutKey?: boolean;
  /** For a further machine of a cluster whose log has been restored. */
  capturesOnly?: boolean;
}

export interface RestoreReport {
  takenAt: string;
  events: number;
  captures: number;
  /** The runs that were under way. They may have gone on after the backup, so the fleet is paused if there are any. */
  held: string[];
}

/** Restores a backup to the log and the state folder that `env` names. All is checked first, and the log is written last. */
export async function restore(env: Environment, folder: string, options: RestoreOptions = {}): Promise<RestoreReport> {
  const settings = readSettings(env);
  const { home } = settings;
  const manifest = await readManifest(folder);
  createHome(home);
  await assertRoom(settings, manifest, options);
  const key = options.withoutKey ? undefined : keyFor(settings, manifest, options.keyFile);

  const staging = await mkdtemp(join(home, "restoring-"));
  const stage = async (name: string, digest: string, from = folder): Promise<string> => {
    const [source, copy] = [join(from, name), join(staging, name)];
    if (existsSync(source) && (await copyDurably(source, copy, 0o600)) === digest) return copy;
    throw new Error(`The backup is damaged: ${source} is missing, or not as it was written.`);
  };
  try {
    const path = options.capturesOnly ? undefined : await stage(logName, manifest.log);
    const { events, held } = path ? await prepare(path, key, personIn(env)) : { events: 0, held: [] };
    const captures = key ? Object.entries(manifest.captures) : [];
    await forEachFile(captures, async ([name, digest]) => void (await stage(name, digest, join(folder, "captures"))));
    if (key && manifest.captureKey) await placeCaptureKey(await stage(captureKeyName, manifest.captureKey), home);
    if (key && !presentKey(settings))
      await writeFile(join(home, keyName), key, { flag: "wx", mode: 0o600, flush: true });
    await adoptCaptures(
      home,
      staging,
      captures.map(([name]) => name),
    );
    await sync(home);
    if (path) {
      await dropMemoryIndex(home, manifest.logId);
      await copyLog({ path }, logLocation(settings));
    }
    return { takenAt: manifest.at, events, captures: captures.length, held };
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function assertRoom(settings: Settings, { logId }: Manifest, { capturesOnly }: RestoreOptions): Promise<void> {
  const log = await openLog({ location: logLocation(settings) });
  const [id, position] = await Promise.all([log.id(), log.lastPosition()]).finally(() => log.close());
  const place = settings.databaseUrl ? "QUALM_DATABASE_URL" : settings.home;
  if (capturesOnly && id !== logId) throw new InputError(`The backup's captures don't belong to the log at ${place}.`);
  if (!capturesOnly && position > 0) {
    throw new InputError(`There is a log at ${place}, and it is never overwritten. Restore to an empty place.`);
  }
}

function keyFor(settings: Settings, { keyProof }: Manifest, keyFile: string | undefined): string | undefined {
  if (!keyProof) return undefined;
  const [present, given] = [presentKey(settings), keyFile && textAt(keyFile)];
  if (keyFile && !given) throw new InputError(`There is no key in ${keyFile}.`);
  if (given && !opens(given, keyProof)) throw new InputError(`${keyFile} is not the key of this backup.`);
  if (present && !opens(present, keyProof)) {
    const source = settings.env.QUALM_KEY ? "QUALM_KEY" : join(settings.home, keyName);
    throw new InputError(`${source} is not the key of this backup.`);
  }
  const key = present || given;
  if (key) return key;
  throw new InputError(
    "This backup needs its key: pass --key-file, or set QUALM_KEY. If it is lost, --without-key restores the log alone.",
  );
}

/** Verifies the staged log, and pauses its fleet if resuming could repeat what was done after the backup. */
async function prepare(
  path: string,
  key: string | undefined,
  by: string,
): Promise<Pick<RestoreReport, "events" | "held">> {
  const log = await openLog({ location: { path }, fetchKey: key ? () => key : undefined });
  try {
    const { events, faults } = await verifyLog(log);
    if (faults[0]) throw new Error(`The backup's log is not whole: ${faults[0]}.`);
    // Some snapshots are sealed, and all can be made again.
    if (!key) await log.snapshots.clear();
    const held = await runsUnderWay(log);
    if (held.length > 0) {
      const pause = { type: "fleet.paused", data: { by }, at: Date.now() } as const;
      await log.append(fleetStream, await log.head(fleetStream), [pause]);
    }
    return { events, held };
  } finally {
    await log.close();
  }
}

/** A session is left out, as only its caller moves it. */
async function runsUnderWay(log: EventLog): Promise<string[]> {
  const runs: string[] = [];
  for (const run of await unfinishedRuns(log)) {
    const start = await log.first(runStream(run));
    if (start?.type === "run.started" && start.data.session) continue;
    if ((await new RunWatch(log, run).catchUp()).status === "running") runs.push(run);
  }
  return runs;
}

async function placeCaptureKey(staged: string, home: string): Promise<void> {
  const path = join(home, captureKeyName);
  if (!existsSync(path)) return rename(staged, path);
  if (textAt(path) !== textAt(staged)) {
    throw new InputError(`${home} holds captures of its own, under another key. Restore to a new QUALM_HOME.`);
  }
}

/** It is derived from the log, and may have read further than the backup goes. */
async function dropMemoryIndex(home: string, logId: string): Promise<void> {
  for (const name of await readdir(home)) {
    if (name.startsWith("memory-") && name.includes(logId)) await rm(join(home, name));
  }
}
