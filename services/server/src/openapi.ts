import { z } from "zod";
import manifest from "../../../package.json" with { type: "json" };
import type { Route } from "./route.ts";

const errorSchema = z.object({ error: z.string() });

export function openApiDocument(routes: readonly Route[]): Record<string, unknown> {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method]: operationOf(route) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Qualm", version: manifest.version, description: manifest.description },
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    paths,
  };
}

function operationOf(route: Route): object {
  const { method, path, summary, roles, body, response, statuses = { 200: "Done." } } = route;
  const content = typeof response === "string" ? { [response]: {} } : jsonOf(response, "output");
  return {
    operationId: `${method}${path.replace(/^\/v1/, "")}`.replace(/\W+(\w)/g, (_, first: string) => first.toUpperCase()),
    summary,
    // In OpenAPI 3.1 each entry is one way in, and its list holds the roles needed.
    security: roles === "no token" ? [] : roles.map((role) => ({ token: [role] })),
    parameters: parametersOf(route),
    requestBody: body && { required: !body.safeParse({}).success, content: jsonOf(body, "input") },
    responses: {
      ...Object.fromEntries(
        Object.entries(statuses).map(([status, description]) => [status, { description, content }]),
      ),
      default: { description: "Refused or failed.", content: jsonOf(errorSchema, "output") },
    },
  };
}

function parametersOf({ path, query, headers = {} }: Route): object[] {
  const text = { type: "string" };
  const { properties = {}, required = [] } = query ? schemaOf(query, "input") : {};
  return [
    ...[...path.matchAll(/:(\w+)/g)].map(([, name]) => ({ name, in: "path", required: true, schema: text })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
    ...Object.entries(headers).map(([name, description]) => ({ name, in: "header", description, schema: text })),
  ];
}

function jsonOf(schema: z.ZodType, io: "input" | "output"): object {
  return { "application/json": { schema: schemaOf(schema, io) } };
}

export function schemaOf(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.JSONSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return rest;
}
