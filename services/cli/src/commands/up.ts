import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Runtime } from "@qualm/runtime";
import { serve } from "@qualm/worker";
import { type Command, InvalidArgumentError } from "commander";
import { port, wholeNumber } from "../arguments.ts";
import { type JsonOption, person, withHost } from "../connect.ts";
import { print, printJson, tell } from "../output.ts";
import { stopSignal } from "../stop-signal.ts";

interface UpOptions extends JsonOption {
  port: number;
  address: string;
  url?: URL;
  rate: number;
}

export function addUpCommand(program: Command): void {
  program
    .command("up")
    .description("serve the API and send webhooks, and drive runs as a worker does, until stopped")
    .option("--port <port>", "0 takes a free one", port, 7878)
    .option("--address <address>", "where it listens", "127.0.0.1")
    .option("--url <url>", "where people reach it, if that is through a name or a proxy", webAddress)
    .option("--rate <count>", "requests a second, for each token", wholeNumber, 200)
    .option("--json", "print the address as JSON")
    .action(({ json, ...options }: UpOptions) =>
      withHost(async (runtime, host) => {
        const stop = stopSignal();
        const { startServer } = await import("@qualm/server");
        const server = await startServer(runtime, host, { ...options, folder: process.cwd() });
        try {
          const token = await server.tokens.createFirst(person(), person());
          if (token) handOver(runtime, token);
          const { url } = server;
          const onReady = (): void => void (json ? printJson({ url }) : print(`Qualm is ready at ${url}`));
          await serve(runtime, { host, stop, onReady });
        } finally {
          await server.close();
        }
      }),
    );
}

/** Output that isn't a terminal ends up in a file or a journal, which a step might read. The state folder it can't. */
function handOver({ settings }: Runtime, token: string): void {
  if (process.stderr.isTTY) {
    process.stderr.write(`Your admin token, shown only this once:\n\n  ${token}\n\n`);
    return;
  }
  const path = join(settings.home, "admin-token");
  rmSync(path, { force: true });
  writeFileSync(path, `${token}\n`, { mode: 0o600 });
  tell(`The first admin's token is in ${path}. Take it, and delete the file.`);
}

function webAddress(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new InvalidArgumentError("Expected a URL such as https://qualm.example.com.");
}
