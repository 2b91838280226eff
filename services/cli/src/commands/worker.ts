import { createServer } from "node:http";
import { serve } from "@qualm/worker";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import { withHost } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { tell } from "../output.ts";

export function addWorkerCommand(program: Command): void {
  program
    .command("worker")
    .description("drive runs until stopped: for Temporal if that is set, and otherwise this machine's own")
    .option("--health-port <port>", "answer GET /healthz on loopback", wholeNumber)
    .action(({ healthPort }: { healthPort?: number }) =>
      withHost(async (runtime, host) => {
        const stop = new AbortController();
        const onSignal = (): void => {
          if (stop.signal.aborted) process.exit(exitCodes.failed);
          tell("Finishing the steps in hand. Signal again to stop at once.");
          stop.abort();
        };
        process.on("SIGINT", onSignal).on("SIGTERM", onSignal);

        const onReady = (): void => {
          if (healthPort !== undefined) serveHealth(healthPort, () => runtime.view.catchUp());
          tell(`Worker ready on ${runtime.settings.host}.`);
        };
        await serve(runtime, { host, stop: stop.signal, onReady });
      }),
    );
}

function serveHealth(port: number, probe: () => Promise<void>): void {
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
    .listen(port, "127.0.0.1");
}
