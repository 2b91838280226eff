import { fileResource, isChange } from "@qualm/core";
import { databaseResource, type SqlDialect, sqlEffects } from "../../sql/index.ts";
import { type Arguments, flagValue, hasFlag, parseArguments, valuesOfFlags, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { fillGaps, gap, isOpen } from "../gaps.ts";
import { addRemote } from "../remote.ts";
import type { Handlers } from "./handlers.ts";

const unseen = "runs SQL that is known only when it runs";

function query(call: Call, resource: string, dialect: SqlDialect, texts: (string | undefined)[]): void {
  call.needs("needsNetwork");
  addRemote(call, { verb: "read", resource, recovery: "none-needed" });
  for (const text of texts) {
    if (text === undefined || isOpen(text) || text.includes(gap.below)) {
      addRemote(call, { verb: "unknown", resource, recovery: "impossible", note: `${unseen} on ${resource}` });
      continue;
    }
    const analysis = sqlEffects(fillGaps(text, "0"), { resource, dialect });
    call.session.pending.push(analysis.then((effects) => effects.forEach((effect) => void addRemote(call, effect))));
  }
}

/** A local server, seen from inside another machine or a container, is that machine's. */
function serverResource(
  call: Call,
  scheme: string,
  host: string | undefined,
  port: string | undefined,
  database: string,
): string {
  const own = call.state.host?.replace(/^\w+:\/\//, "").replace(/[^\w.-]+/g, ".") ?? "localhost";
  const name = !host || host.startsWith("/") || (call.state.host && host === "localhost") ? own : host;
  return databaseResource(fillGaps(`${scheme}://${name}${port ? `:${port}` : ""}/${database}`, "0"));
}

function postgresResource(call: Call, parsed: Arguments): string {
  const target = flagValue(parsed, "-d --dbname") ?? parsed.operands[0] ?? "";
  if (target.includes("://")) return databaseResource(fillGaps(target, "0"));
  const setting = (name: string, flags: string, variable: string): string | undefined =>
    new RegExp(`\\b${name}=(\\S+)`).exec(target)?.[1] ?? flagValue(parsed, flags) ?? call.variable(variable);
  const database = (target.includes("=") ? undefined : target) || setting("dbname", "-d", "PGDATABASE") || "postgres";
  return serverResource(
    call,
    "postgres",
    setting("host", "-h --host", "PGHOST"),
    setting("port", "-p --port", "PGPORT"),
    database,
  );
}

/** psql's own commands that only show or format. */
const showing = /^[ \t]*\\(?:d\w*|l|list|x|z|timing|conninfo|pset|t|a|q|echo|sf|sv|set ON_ERROR_STOP)\b\+?[^\n\\`]*$/gm;

function psql(call: Call): void {
  const parsed = parseArguments(
    call.args,
    wordSet("-c --command -f --file -d --dbname -h --host -p --port -U --username -v --set -o --output -F -P -L"),
  );
  const texts = [
    ...valuesOfFlags(parsed, "-c --command"),
    ...valuesOfFlags(parsed, "-f --file").map((path) => call.source(path)),
  ];
  if (texts.length === 0 && call.stdin !== undefined) texts.push(call.stdin);
  for (const path of valuesOfFlags(parsed, "-o --output -L")) call.write(path);
  const copyOut = /^\\copy\s+(\(.*\)|[\w."]+)\s+to\s+'?([^\s']+)'?.*$/gim;
  const asSelect = (_whole: string, source: string, path: string): string => {
    if (!/^(p?stdout|program)$/i.test(path)) call.write(path);
    return /^program$/i.test(path) ? "\\copy" : `select * from ${source} copied;`;
  };
  query(
    call,
    postgresResource(call, parsed),
    "postgres",
    texts.map((text) => text?.replace(showing, "").replace(copyOut, asSelect)),
  );
}

function mysql(call: Call): void {
  const words = call.args.filter((word) => !/^-p/.test(word));
  const parsed = parseArguments(words, wordSet("-e --execute -h --host -P --port -u --user -D --database -S"));
  const database = flagValue(parsed, "-D --database") ?? parsed.operands[0] ?? "";
  const resource = serverResource(
    call,
    "mysql",
    flagValue(parsed, "-h --host") ?? call.variable("MYSQL_HOST"),
    flagValue(parsed, "-P --port"),
    database,
  );
  const texts = valuesOfFlags(parsed, "-e --execute");
  query(
    call,
    resource,
    "mysql",
    (texts.length > 0 || call.stdin === undefined ? texts : [call.stdin]).map((text) => text.replace(/\\G/g, ";")),
  );
}

function otherClient(call: Call): void {
  const flags = "-q --query -Q -e --execute";
  const parsed = parseArguments(
    call.args,
    wordSet(`${flags} -h --host -S -d --database -u --user -U -P --password --port --url -f -i`),
  );
  const resource = serverResource(
    call,
    "sql",
    flagValue(parsed, "-h --host -S"),
    undefined,
    flagValue(parsed, "-d --database") ?? "",
  );
  const texts = [...valuesOfFlags(parsed, flags), ...valuesOfFlags(parsed, "-f -i").map((path) => call.source(path))];
  query(call, resource, "other", texts.length > 0 ? texts : [call.stdin]);
}

/** The database is a file, so a change to it is captured like any other. */
function sqlite(call: Call): void {
  const parsed = parseArguments(call.args, wordSet("-cmd -separator -init -nullvalue -c"));
  const [path = ":memory:", ...statements] = parsed.operands;
  const all = [
    ...valuesOfFlags(parsed, "-cmd -c"),
    ...statements,
    ...(statements.length > 0 ? [] : [call.stdin ?? ""]),
  ].join(";\n");
  const text = all.replace(/^\.(tables|schema|headers?|mode|dump|indexes|databases|width|timer)\b.*$/gm, "");
  call.read(path);
  const mayChange = (): void => {
    if (path !== ":memory:" && !hasFlag(parsed, "-readonly")) call.write(path);
    // Its journal comes and goes beside it, and its own commands can write elsewhere.
    call.unreadable();
  };
  if (isOpen(text) || /^\.|\battach\b/im.test(text)) return mayChange();
  const analysis = sqlEffects(fillGaps(text, "0"), { resource: fileResource("/database"), dialect: "sqlite" });
  call.session.pending.push(analysis.then((effects) => (effects.some(isChange) ? mayChange() : undefined)));
}

export const sqlHandlers: Handlers = {
  "psql pgcli": psql,
  "mysql mariadb": mysql,
  "sqlite3 duckdb": sqlite,
  "sqlcmd clickhouse-client cqlsh snowsql cockroach": otherClient,
};
