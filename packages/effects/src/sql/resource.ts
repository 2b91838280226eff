import { labelOf, type TableName } from "./finding.ts";

const defaultPorts: Record<string, string> = { postgres: "5432", mysql: "3306" };
const schemeAliases: Record<string, string> = { postgresql: "postgres", mariadb: "mysql" };

// Not `new URL`, which rejects the empty host of a socket URL and the bare `#` or `/` that passwords often hold.
const urlParts =
  /^(?:jdbc:)?([a-z][a-z\d]*)(?:\+\w+)?:\/\/(?:([^:@/?]*)(?::.*)?@)?(\[[^\]]*\]|[^:/?#]*)(?::(\d*))?(?:\/([^?#]*))?(?:\?([^#]*))?/is;

/** `postgres://host[:port]/db`: no credentials, no options and no default port, so that one database has one name. */
export function databaseResource(url: string): string {
  const [, written = "sql", user, host, port, path, query] = urlParts.exec(url) ?? [];
  const scheme = schemeAliases[written.toLowerCase()] ?? written.toLowerCase();
  const options = new URLSearchParams(query);
  const server = options.get("host") ?? (host || "localhost");
  const chosenPort = options.get("port") ?? port;
  const suffix = chosenPort && chosenPort !== defaultPorts[scheme] ? `:${chosenPort}` : "";
  const database = options.get("dbname") ?? (path || (scheme === "postgres" && user) || "");
  return `${scheme}://${/^(\/|%2f)/i.test(server) ? "localhost" : server.toLowerCase()}${suffix}/${database}`;
}

export function tableResource(database: string, table: TableName): string {
  return `${database.replace(/\/$/, "")}/${encodeURIComponent(Buffer.from(labelOf(table)).toString())}`;
}
