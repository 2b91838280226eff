import { z } from "zod";
import { metricsOf } from "../metrics.ts";
import { people, route } from "../route.ts";

export const healthRoutes = [
  route({
    method: "get",
    path: "/healthz",
    summary: "Whether the server is up and can read the log. 503 if not",
    roles: "no token",
    response: z.object({ ok: z.boolean() }),
    async handle({ runtime, stop, http }) {
      const ok = await runtime.log.lastPosition().then(
        () => !stop.aborted,
        () => false,
      );
      return http.json({ ok }, ok ? 200 : 503);
    },
  }),
  route({
    method: "get",
    path: "/metrics",
    summary: "The signals that call for action, for Prometheus",
    roles: people,
    response: "text/plain",
    async handle({ runtime, http }) {
      const registry = await metricsOf(runtime);
      return http.body(await registry.metrics(), 200, { "content-type": registry.contentType });
    },
  }),
];
