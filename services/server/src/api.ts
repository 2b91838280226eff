import { isUtf8 } from "node:buffer";
import { InputError, messageOf } from "@qualm/core";
import { readDocument } from "@qualm/planner";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { refusal } from "./refusal.ts";
import type { Route, Services } from "./route.ts";
import { routes } from "./routes/index.ts";
import type { Caller } from "./tokens.ts";

export interface Door {
  identify(http: Context): Promise<Caller | undefined>;
  /** Hears of each request before it is read, and throws to turn it away. */
  admit?(http: Context, caller: Caller | undefined): Promise<void>;
}

const mostBodyBytes = 4 * 2 ** 20;
const nobody: Caller = { name: "", role: "agent", agent: "" };
const noQuery = z.strictObject({});

/** Adds the route table to `app`, after whatever middleware that has. */
export function createApi(services: Services, door: Door, app: Hono = new Hono()): Hono {
  for (const route of routes) app.on(route.method, route.path, (http) => answer(services, door, route, http));
  app.notFound((http) => http.json({ error: "There is no such route. GET /v1/openapi.json lists them." }, 404));
  app.onError((error, http) => {
    const { log, warn } = services.runtime;
    const message = log.redacted(messageOf(error));
    // What is left of the body is not read.
    if (error instanceof HTTPException && error.status === 413) http.header("connection", "close");
    if (error instanceof HTTPException) return http.json({ error: message }, error.status);
    if (error instanceof InputError) return http.json({ error: message }, 400);
    warn(`${http.req.method} ${http.req.path} failed: ${message}`);
    return http.json({ error: "The request failed. The server's messages say why." }, 500);
  });
  return app;
}

async function answer(services: Services, door: Door, route: Route, http: Context): Promise<Response> {
  const caller = await callerOf(door, route, http);
  const query = (route.query ?? noQuery).safeParse(route.roles === "no token" ? {} : http.req.query());
  if (query.error) throw new InputError(`The query is not valid:\n${z.prettifyError(query.error)}`);
  const body = route.body && readDocument((await textOf(http.req.raw)) || "{}", "body.json", route.body).value;
  if (route.roles !== "no token") await services.runtime.view.catchUp();
  const isStillAllowed = async (): Promise<boolean> => (await door.identify(http)) !== undefined;
  const params = http.req.param();
  const result = await route.handle({ ...services, caller, isStillAllowed, params, query: query.data, body, http });
  return result instanceof Response ? result : http.json(result as object);
}

async function textOf({ headers, body }: Request): Promise<string> {
  const tooLarge = (): Error => refusal(413, `A body has at most ${mostBodyBytes / 2 ** 20} MiB.`);
  if (Number(headers.get("content-length")) > mostBodyBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.length;
    if (bytes > mostBodyBytes) throw tooLarge();
    chunks.push(chunk);
  }
  const whole = Buffer.concat(chunks);
  if (!isUtf8(whole)) throw new InputError("The body is not UTF-8.");
  return whole.toString();
}

async function callerOf(door: Door, { roles }: Route, http: Context): Promise<Caller> {
  const caller = roles === "no token" ? undefined : await door.identify(http);
  await door.admit?.(http, caller);
  if (roles === "no token") return nobody;
  if (!caller) {
    http.header("www-authenticate", "Bearer");
    throw refusal(401, "Send a live token as `Authorization: Bearer TOKEN`. `qualm token create` makes one.");
  }
  if (roles.includes(caller.role)) return caller;
  throw refusal(403, `This needs the role ${roles.join(" or ")}, and ${caller.name} has the role ${caller.role}.`);
}
