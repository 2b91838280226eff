import { databaseUrl } from "../../catalogue/lookups.ts";
import { databaseResource, type SqlDialect, sqlEffects } from "../../sql/index.ts";
import { type Arguments, flagValue, valuesOfFlags } from "../arguments.ts";
import type { Call } from "../call.ts";
import { fillGaps, gap, isOpen } from "../gaps.ts";
import { addRemote } from "../remote.ts";

const harmlessMetaCommand = /^\s*\\(d\w*\+?|l\+?|x|timing|conninfo|echo|pset|q)(?=\s|$)[^`\\\n|]*$/gm;

function analyse(call: Call, texts: string[], resource: string, dialect: SqlDialect): void {
  call.needs("needsNetwork");
  const text = texts.join(";\n").replace(harmlessMetaCommand, "");
  if (isOpen(text)) call.unknown(`runs SQL on ${resource} that can't be read beforehand`);
  else {
    const analysis = sqlEffects(fillGaps(text, "0"), { resource, dialect });
    call.session.pending.push(analysis.then((effects) => effects.forEach((effect) => void addRemote(call, effect))));
  }
}

export function psql(call: Call, parsed: Arguments): boolean {
  const database = flagValue(parsed, "-d --dbname") ?? (parsed.operands[0] || call.variable("PGDATABASE") || "");
  const host =
    flagValue(parsed, "-h --host") ?? call.variable("PGHOST") ?? call.state.host?.replace(/\W+/g, "-") ?? "localhost";
  const port = flagValue(parsed, "-p --port") ?? call.variable("PGPORT") ?? "5432";
  const url = database.includes("://")
    ? database
    : `postgres://${host}:${port}/${database.includes("=") ? (/dbname=(\w+)/.exec(database)?.[1] ?? "") : database}`;
  const files = valuesOfFlags(parsed, "-f --file").map((path) => call.source(path) ?? gap.anything);
  for (const path of valuesOfFlags(parsed, "-o --output")) call.write(path);
  analyse(
    call,
    [...valuesOfFlags(parsed, "-c --command"), ...files, call.stdin ?? ""],
    databaseResource(url),
    "postgres",
  );
  return true;
}

export function mysql(call: Call, parsed: Arguments): boolean {
  const url = `mysql://${flagValue(parsed, "-h --host") ?? "localhost"}/${flagValue(parsed, "-D --database") ?? parsed.operands[0] ?? ""}`;
  analyse(call, [...valuesOfFlags(parsed, "-e --execute"), call.stdin ?? ""], databaseResource(url), "mysql");
  return true;
}

/** A local database is a file like any other. */
export function sqlite(call: Call, { operands: [path = ":memory:", ...texts] }: Arguments): boolean {
  const text = [...texts, call.stdin ?? ""].join(";\n");
  const reads = text
    .split(";")
    .every((each) => /^\s*(select\b|\.(tables|schema|dump)\b.*\s*$|pragma \w+_(info|check)|$)/i.test(each));
  if (/^\s*\.(shell|system)/m.test(text)) return false;
  if (reads && !/writefile|load_extension/i.test(text)) call.read(path);
  else {
    if (path !== ":memory:") call.write(path);
    call.unreadable(`runs SQL on the local database ${path}`);
  }
  return true;
}

/** A migration of a local SQLite file is local code. Any other is left to the entry's rules. */
export function migrate(call: Call): boolean {
  const isLocal = /^(file|sqlite3?):/.test(databaseUrl(call) ?? "");
  if (isLocal) call.unreadable();
  return isLocal;
}
