import { InputError, jsonSchema, type Place } from "@qualm/core";
import type { HttpRequest } from "@qualm/effects";
import { z } from "zod";

const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "expected a header name");
const headerText = z.string().regex(/^[\t -~\x80-\xff]*$/, "a header holds one line of Latin-1 text");
const fromVariable = z.strictObject({ env: z.string().regex(/^[A-Za-z_]\w*$/), prefix: headerText.optional() });

export const httpArgsSchema = z
  .strictObject({
    url: z.url({ protocol: /^https?$/, error: "expected an http or https URL" }),
    method: z
      .string()
      .regex(/^[A-Za-z]+$/, "expected a method, such as GET")
      .optional()
      .describe("GET, or POST if there is a body"),
    headers: z
      .record(headerName, z.union([headerText, fromVariable]))
      .optional()
      .describe('Each value is text, or {env: NAME, prefix: "Bearer "} to take it from a variable'),
    body: z.string().optional(),
    json: jsonSchema.optional().describe("Sent as the body, in JSON"),
    idempotent: z.boolean().optional().describe("The server honours Idempotency-Key, so the call is safe to repeat"),
  })
  .refine(({ body, json }) => body === undefined || json === undefined, "give body or json, not both")
  .refine(
    ({ headers = {} }) =>
      !Object.keys(headers).some((name) => /^(host|content-length|transfer-encoding|upgrade)$/i.test(name)),
    "Host, Content-Length, Transfer-Encoding and Upgrade follow from the URL and the body",
  );
export type HttpArgs = z.infer<typeof httpArgsSchema>;

export interface Prepared extends HttpRequest {
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** The variables whose values the headers carry. */
  variables: string[];
}

export function prepare({ url, method, headers = {}, body, json }: HttpArgs, env: Place["env"]): Prepared {
  const variables: string[] = [];
  const entries = Object.entries(headers).map(([name, value]) => {
    if (typeof value === "string") return [name.toLowerCase(), value];
    const text = Object.hasOwn(env, value.env) ? env[value.env] : undefined;
    if (!text)
      throw new InputError(`The header ${name} needs the environment variable ${value.env}, which is not set.`);
    variables.push(value.env);
    return [name.toLowerCase(), (value.prefix ?? "") + text];
  });
  const content = json === undefined ? body : JSON.stringify(json);
  return {
    url,
    method: method?.toUpperCase() ?? (content === undefined ? "GET" : "POST"),
    headers: { ...(json !== undefined && { "content-type": "application/json" }), ...Object.fromEntries(entries) },
    body: content,
    variables,
  };
}
