import { isIP } from "node:net";
import { getConnInfo } from "@hono/node-server/conninfo";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { RateLimiterMemory } from "rate-limiter-flexible";
import type { Door } from "./api.ts";
import { refusal } from "./refusal.ts";
import type { Tokens } from "./tokens.ts";

const rateWindowSeconds = 10;

/** An app that turns away what another site's page sends. `url` is its address behind a proxy. */
export function guardedApp(url: URL | undefined): Hono {
  const app = new Hono();
  app.use(secureHeaders({ strictTransportSecurity: false }), async (http, next) => {
    const { host, hostname } = new URL(http.req.url);
    // Only a name can be rebound to this machine by someone else's DNS.
    const isOwn = isIP(hostname.replace(/^\[|\]$/g, "")) || hostname === "localhost" || hostname === url?.hostname;
    if (!isOwn) throw refusal(403, "The server doesn't go by this Host. Start it with --url to give it a name.");
    const origin = http.req.header("origin");
    if (origin !== undefined && origin !== `http://${host}` && origin !== url?.origin)
      throw refusal(403, "Requests from pages of another origin are refused.");
    http.header("cache-control", "no-store");
    await next();
  });
  return app;
}

/** Lets in those with a token, each at `perSecond` on average. Those without one share that rate by their address. */
export function tokenDoor(tokens: Tokens, perSecond: number): Door {
  const limiter = new RateLimiterMemory({ points: perSecond * rateWindowSeconds, duration: rateWindowSeconds });
  return {
    async identify(http) {
      const [, token] = /^bearer +(\S+)$/i.exec(http.req.header("authorization") ?? "") ?? [];
      return token === undefined ? undefined : tokens.identify(token);
    },
    async admit(http, caller) {
      // Behind a proxy all strangers share an address, and those who guess at tokens must not starve health checks.
      const [, area] = http.req.path.split("/");
      const key = caller ? `token ${caller.name}` : `${getConnInfo(http).remote.address} ${area}`;
      await limiter.consume(key).catch(({ msBeforeNext }: { msBeforeNext: number }) => {
        http.header("retry-after", `${Math.ceil(msBeforeNext / 1000)}`);
        throw refusal(429, `The limit is ${perSecond} requests a second.`);
      });
    },
  };
}
