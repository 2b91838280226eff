import { lookup } from "node:dns/promises";
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { networkInterfaces, userInfo } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileResource, hasTag, InputError, type Place } from "@qualm/core";
import { databaseResource, fileEffect, isLoopbackHost, serverOf } from "@qualm/effects";
import type { Database, Purpose } from "./database.ts";

export interface PostgresTarget {
  dialect: "postgres";
  resource: string;
  /** With host, port, user and database all spelled out, so that the driver has nothing left to choose. */
  url: string;
  password: string | undefined;
}

export interface SqliteTarget {
  dialect: "sqlite";
  resource: string;
  path: string;
  /** Where the relative paths in a statement start. */
  folder: string;
}

export type Target = PostgresTarget | SqliteTarget;

/** With links resolved, as far as the path exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

const malformed = "The database URL is malformed. Percent-encode any special characters in it, such as % as %25.";

function decoded(text: string, decode: (text: string) => string): string {
  try {
    return decode(text);
  } catch {
    throw new InputError(malformed);
  }
}

function postgresTarget(text: string, env: Place["env"]): PostgresTarget {
  const given = URL.parse(text.replace(/@\//, "@localhost/"));
  if (!given) throw new InputError(malformed);
  const options = given.searchParams;
  const take = (name: string, written: string): string | undefined => {
    const value = options.get(name) ?? decoded(written, decodeURIComponent);
    options.delete(name);
    return value || undefined;
  };
  const usualHost = env.PGHOST ?? "localhost";
  const host = take("host", given.hostname.replace(/^\[|\]$/g, "")) ?? usualHost;
  const port = take("port", given.port) ?? env.PGPORT ?? "5432";
  const user = take("user", given.username) ?? env.PGUSER ?? userInfo().username;
  const database = take("dbname", given.pathname.slice(1)) ?? env.PGDATABASE ?? user;
  // The environment's password goes to the environment's server only.
  const isUsual = host === usualHost || (isLoopbackHost(host) && isLoopbackHost(usualHost));
  const password = take("password", given.password) ?? (isUsual ? env.PGPASSWORD : undefined);
  if (!/^\d+$/.test(port) || !/^(\/.*|[\w.:-]+)$/.test(host) || /[/?#@]/.test(database)) {
    throw new InputError("The database URL must name one host, a numeric port, and a database without / ? # or @.");
  }
  const server = host.startsWith("/") ? "localhost" : host.includes(":") ? `[${host}]` : host;
  const address = `postgres://${server}:${Number(port)}/${encodeURI(database)}`;
  const query = new URLSearchParams([...options, ["host", host], ["user", user]]);
  return { dialect: "postgres", resource: databaseResource(address), url: `${address}?${query}`, password };
}

export function resolveTarget(database: string, { env, workspace }: Place): Target {
  const variable = /^env:(.*)$/.exec(database)?.[1];
  const text = variable === undefined ? database : env[variable];
  if (!text) throw new InputError(`The environment variable ${variable} is not set, so there is no database to use.`);
  if (/^postgres(ql)?:\/\//i.test(text)) return postgresTarget(text, env);
  const isUrl = /^(sqlite3?|file):/i.test(text);
  if (!isUrl && /^[a-z][\w+.-]*:\/\/|^:memory:$/i.test(text)) {
    throw new InputError("The sql tool takes a postgres:// URL, the path of a SQLite file, or env:NAME.");
  }
  const written = isUrl ? decoded(text.replace(/^\w+:(\/\/)?|\?.*/g, ""), decodeURI) : text;
  const path = realPath(resolve(workspace, written));
  return { dialect: "sqlite", resource: fileResource(path), path, folder: workspace };
}

export function isGuardedFile(path: string, place: Place): boolean {
  if (hasTag(fileEffect("read", path, place), "governance")) return true;
  const { home, guarded } = place;
  const own = guarded.filter((each) => each.startsWith("/"));
  // A hard link is the same file under any name.
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file || file.nlink < 2) return false;
  const inHome = existsSync(home) ? readdirSync(home).map((name) => join(home, name)) : [];
  return [...own, ...inHome].some((each) => {
    const other = statSync(each, { throwIfNoEntry: false });
    return other?.ino === file.ino && other.dev === file.dev;
  });
}

/** `host:port` under each of the host's addresses, with one spelling for this machine. */
async function serversOf(address: string, mayContact: boolean): Promise<string[]> {
  const server = serverOf(address);
  if (!server || !mayContact) return server ? [server] : [];
  const [, host = "", port] = /^(.*):(.*)$/.exec(server) ?? [];
  const own = Object.values(networkInterfaces()).flatMap((list = []) => list.map((each) => each.address));
  const found = await lookup(host, { all: true }).catch(() => []);
  const hosts = found.map((each) =>
    isLoopbackHost(each.address) || own.includes(each.address) ? "localhost" : each.address,
  );
  return [server, ...hosts.map((each) => `${each}:${port}`)];
}

/** Whether a resource on a server lies in Qualm's own database, or on one of its other servers. */
export async function isGuardedResource(resource: string, { guarded }: Place, mayContact: boolean): Promise<boolean> {
  const databaseOf = (url: string): string => decodeURI(url.split("/")[3] ?? "");
  for (const each of guarded.filter((entry) => !entry.startsWith("/"))) {
    const isDatabase = /^postgres(ql)?:/.test(each);
    const own = isDatabase ? databaseResource(each) : each;
    if (isDatabase && databaseOf(own) !== "" && databaseOf(own) !== databaseOf(resource)) continue;
    const [ours, theirs] = await Promise.all([serversOf(own, mayContact), serversOf(resource, mayContact)]);
    if (ours.some((server) => theirs.includes(server))) return true;
  }
  return false;
}

/** A new connection, on which the query's opening `settings` have been run. */
export async function connect(
  target: Target,
  settings: readonly string[],
  signal?: AbortSignal,
  purpose: Purpose = "step",
): Promise<Database> {
  const database =
    target.dialect === "postgres"
      ? await (await import("./postgres/index.ts")).openPostgres(target, signal)
      : await (await import("./sqlite/index.ts")).openSqlite(target, signal, purpose);
  try {
    for (const setting of settings) await database.execute(setting);
    return database;
  } catch (error) {
    await database[Symbol.asyncDispose]();
    throw error;
  }
}
