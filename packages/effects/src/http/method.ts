import { isJsonObject } from "@qualm/core";
import type { HttpRequest } from "./content.ts";

const readingMethods = ["GET", "HEAD", "OPTIONS"];

/** A server may act on a link's name whatever the method. */
const actingPath =
  /\/(delete|destroy|drop|purge|wipe|reset|shutdown|restart|reboot|terminate)\/?$|\/_delete_by_query$/i;

function graphqlDocuments(body: string): unknown[] {
  try {
    return [JSON.parse(body)].flat().map((operation) => isJsonObject(operation) && operation.query);
  } catch {
    return [undefined];
  }
}

function isGraphqlQuery(document: unknown): boolean {
  return typeof document === "string" && /^\s*(query\b|\{)/.test(document) && !/\bmutation\b/.test(document);
}

/** The method that describes what the server will do: `GET` for every read, and otherwise the one it is told to obey. */
export function effectiveMethod({ method, headers = {}, body = "" }: HttpRequest, url: URL): string {
  const overrides = Object.entries(headers)
    .filter(([name]) => /^x-(http-)?method(-override)?$/i.test(name))
    .map(([, value]) => value);
  const inBody = /(?:^|&)_method=(\w+)|"_method"\s*:\s*"(\w+)"/.exec(body)?.slice(1) ?? [];
  // An override may be ignored, so it can make a request graver and never milder.
  const changing = [...overrides, ...url.searchParams.getAll("_method"), ...inBody, method]
    .flatMap((name) => (name ? name.trim().toUpperCase() : []))
    .filter((name) => !readingMethods.includes(name));
  if (changing.includes("DELETE")) return "DELETE";
  if (/\/graphql\/?$/.test(url.pathname) && changing.every((name) => name === "POST")) {
    const documents = [...url.searchParams.getAll("query"), ...(changing.length > 0 ? graphqlDocuments(body) : [])];
    return documents.every(isGraphqlQuery) && !url.searchParams.has("extensions") ? "GET" : "POST";
  }
  return changing[0] ?? (actingPath.test(url.pathname) ? "POST" : "GET");
}
