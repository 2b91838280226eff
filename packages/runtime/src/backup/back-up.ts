import { existsSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { InputError, isWithin, messageOf } from "@qualm/core";
import { copyLog, openLog, type Verification, verifyLog } from "@qualm/log";
import { sparingCaptures } from "@qualm/tools";
import { type Environment, logLocation, readSettings, type Settings } from "../settings.ts";
import { copyDurably, digestOf, forEachFile, sync } from "./files.ts";
import { newestSealed, opens, presentKey, textAt } from "./key.ts";
import { captureKeyName, logName, type Manifest, manifestName, objectName } from "./manifest.ts";

export interface BackupReport {
  folder: string;
  captures: number;
  /** False if the log has never had a key. */
  needsKey: boolean;
  verification: Verification;
}

/** Copies the log and this machine's captures into a new folder, while runs go on. The key goes only to `keyFile`. */
export async function backUp(env: Environment, destination: string, keyFile?: string): Promise<BackupReport> {
  const settings = readSettings(env);
  const folder = resolve(destination);
  const location = logLocation(settings);
  if ("path" in location && !existsSync(location.path)) throw new InputError(`There is no log in ${settings.home}.`);
  if (keyFile !== undefined && isWithin(resolve(keyFile), folder)) {
    throw new InputError("The key must be kept apart from the backup: name a file outside its folder.");
  }
  await createNew(folder, async () => {
    await mkdir(dirname(folder), { recursive: true });
    await mkdir(folder, { mode: 0o700 });
  });

  try {
    // Content is stored before the event that names it, so what is there once the log is copied covers that copy.
    const captures = await sparingCaptures(settings.home, async (objects) => {
      await copyLog(location, { path: join(folder, logName) });
      return copyCaptures(objects, join(folder, "captures"));
    });
    const { verification, logId, keyProof } = await inspect(settings, folder);
    const sealedKey = join(settings.home, captureKeyName);
    const manifest: Manifest = {
      format: 1,
      at: new Date().toISOString(),
      logId,
      keyProof,
      log: await digestOf(join(folder, logName)),
      captureKey: existsSync(sealedKey) ? await copyDurably(sealedKey, join(folder, captureKeyName), 0o600) : undefined,
      captures,
    };
    if (keyFile !== undefined && keyProof) await saveKey(settings, keyProof, keyFile);
    await writeFile(join(folder, manifestName), JSON.stringify(manifest), { mode: 0o600, flush: true });
    await Promise.all([folder, dirname(folder)].map(sync));
    return { folder, captures: Object.keys(captures).length, needsKey: Boolean(keyProof), verification };
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}

async function copyCaptures(objects: string, copies: string): Promise<Manifest["captures"]> {
  const digests: Manifest["captures"] = {};
  await mkdir(copies, { mode: 0o700 });
  const names = (await readdir(objects)).filter((name) => objectName.test(name));
  await forEachFile(names, async (name) => {
    digests[name] = await copyDurably(join(objects, name), join(copies, name), 0o400);
  });
  await sync(copies);
  return digests;
}

async function inspect(
  settings: Settings,
  folder: string,
): Promise<Pick<Manifest, "logId" | "keyProof"> & { verification: Verification }> {
  const path = join(folder, logName);
  const key = presentKey(settings);
  const log = await openLog({ location: { path }, fetchKey: key ? () => key : undefined });
  try {
    if ((await log.lastPosition()) === 0)
      throw new InputError("The log has no events, so there is nothing to back up.");
    const sealed = textAt(join(settings.home, captureKeyName)) ?? (await newestSealed(log));
    const keyProof = sealed ?? (key && log.vault.seal("qualm"));
    return { verification: await verifyLog(log), logId: await log.id(), keyProof };
  } finally {
    await log.close();
    // Both are empty: the copy ended with a checkpoint.
    for (const suffix of ["-wal", "-shm"]) await rm(path + suffix, { force: true });
  }
}

async function saveKey(settings: Settings, proof: string, path: string): Promise<void> {
  const key = presentKey(settings);
  if (!key || !opens(key, proof)) throw new InputError("This machine doesn't have the log's key. Set QUALM_KEY.");
  if (textAt(path) === key) return;
  await createNew(path, async () => {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, `${key}\n`, { flag: "wx", mode: 0o600, flush: true });
  });
}

async function createNew(path: string, create: () => Promise<void>): Promise<void> {
  if (existsSync(path)) throw new InputError(`${path} exists, and is never overwritten.`);
  await create().catch((error: unknown) => {
    throw new InputError(`${path} can't be created: ${messageOf(error)}`);
  });
}
