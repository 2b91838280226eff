import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { serve } from "@qualm/worker";
import type { Command } from "commander";
import { port } from "../arguments.ts";
import { withHost } from "../connect.ts";
import { tell } from "../output.ts";
import { stopSignal } from "../stop-signal.ts";

interface WorkerOptions {
  healthPort?: number;
  webhookPort?: number;
  webhookAddress: string;
}

export function addWorkerCommand(program: Command): void {
  program
    .command("worker")
    .description(
      "drive runs, schedules and triggers until stopped: for Temporal if that is set, and otherwise this machine's own",
    )
    .option("--health-port <port>", "answer GET /healthz on loopback", port)
    .option("--webhook-port <port>", "answer POST /triggers/NAME", port)
    .option("--webhook-address <address>", "where webhooks are heard", "127.0.0.1")
    .action(({ healthPort, webhookPort, webhookAddress }: WorkerOptions) =>
      withHost(async (runtime, host) => {
        const stop = stopSignal();

        if (webhookPort !== undefined) {
          const { serveWebhooks } = await import("@qualm/worker/fleet");
          const server = await serveWebhooks(runtime, host, webhookPort, webhookAddress);
          stop.addEventListener("abort", () => server.close());
          tell(`Webhooks at http://${webhookAddress}:${(server.address() as AddressInfo).port}/triggers/NAME`);
        }
        const onReady = (): void => {
          if (healthPort !== undefined) serveHealth(healthPort, () => runtime.view.catchUp());
          tell(`Worker ready on ${runtime.settings.host}.`);
        };
        await serve(runtime, { host, stop, onReady });
      }),
    );
}

function serveHealth(healthPort: number, probe: () => Promise<void>): void {
  createServer(async ({ url }, response) => {
    const status =
      url === "/healthz"
        ? await probe().then(
            () => 200,
            () => 503,
          )
        : 404;
    response.writeHead(status).end();
  })
    .on("error", (error) => tell(`The health check can't listen: ${error.message}`))
    .listen(healthPort, "127.0.0.1");
}
