import type { Role } from "@qualm/core";
import type { Host, HostedSession, Runtime, Session } from "@qualm/runtime";
import type { Context } from "hono";
import type { z } from "zod";
import type { KeptSessions } from "./kept-sessions.ts";
import type { News } from "./news.ts";
import type { Caller, Tokens } from "./tokens.ts";

/** What every handler can use. */
export interface Services {
  runtime: Runtime;
  host: Host;
  tokens: Tokens;
  news: News;
  sessions: KeptSessions<Session>;
  hostedSessions: KeptSessions<HostedSession>;
  /** The workspace of an agent whose profile names none. */
  folder: string;
  /** Aborts when the server shuts down. */
  stop: AbortSignal;
}

type ParameterIn<Path> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParameterIn<Tail>
    : Rest
  : never;

export interface Call<Path = string, Query = unknown, Body = unknown> extends Services {
  caller: Caller;
  /** Whether the caller's token still holds, for an answer that lasts. */
  isStillAllowed(): Promise<boolean>;
  params: Record<ParameterIn<Path>, string>;
  query: Query;
  body: Body;
  http: Context;
}

/** One row of the table from which requests are checked, the OpenAPI document is made, and access is tested. */
export interface Route<Path extends string = string, Query = unknown, Body = unknown, Result = unknown> {
  method: "get" | "post" | "put" | "delete";
  path: Path;
  summary: string;
  /** A route that lets `agent` in must itself keep the caller to its own agent: see scope.ts. */
  roles: readonly Role[] | "no token";
  /** Request headers that it reads, with their meanings. */
  headers?: Record<string, string>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The shape of its JSON, or else the media type of the `Response` that it makes. */
  response: z.ZodType<Result> | string;
  /** The statuses of success, if not just 200. */
  statuses?: Record<number, string>;
  handle(call: Call<Path, Query, Body>): Promise<NoInfer<Result> | Response>;
}

export function route<Path extends string, Query, Body, Result>(definition: Route<Path, Query, Body, Result>): Route {
  return definition as Route;
}

export const admins: readonly Role[] = ["admin"];
export const approvers: readonly Role[] = ["approver", ...admins];
export const people: readonly Role[] = ["viewer", ...approvers];
export const everyone: readonly Role[] = ["agent", ...people];
/** Those who may start work. An approver may not, so that no one approves their own. */
export const actors: readonly Role[] = ["agent", ...admins];
export const actorsAndApprovers: readonly Role[] = ["agent", ...approvers];
