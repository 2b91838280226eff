import { writeSync } from "node:fs";
import { parseArgs } from "node:util";
import { InputError, messageOf, printable, redact } from "@qualm/core";
import { openRuntime } from "@qualm/runtime";
import { answerHook, noObjection, readRequest } from "./answer.ts";
import { hostNamed } from "./hosts/index.ts";
import { defaultTimeoutSeconds, logShareOfTimeout } from "./timeouts.ts";

/** The one exit code on which every host stops the call. */
const blocking = 2;
/** After a call there is nothing left to stop, and blocking would only hide its result from the agent. */
const warning = 1;
const mostInputBytes = 64 << 20;

/** `qualm hook HOST`, from its arguments to its exit. Whatever goes wrong before a call, the call is blocked. */
export async function serveHook(args: string[]): Promise<never> {
  let failureCode = blocking;
  const tell = (message: string): void => void writeSync(2, `qualm: ${printable(redact(message))}\n`);
  const fail = (error: unknown): never => {
    process.exitCode = failureCode;
    try {
      tell(
        `${failureCode === blocking ? "the call is blocked, as it could not be checked" : "the call's end could not be recorded"}. ${messageOf(error)}`,
      );
    } finally {
      process.exit();
    }
  };
  process.on("uncaughtException", fail);

  try {
    const { hostName, agent, timeoutMs } = readArguments(args);
    setTimeout(() => fail(`It took more than ${timeoutMs / 1000} seconds.`), timeoutMs);
    const request = readRequest(hostName, await readInput());
    if (request?.event.after) failureCode = warning;
    let answer = noObjection;
    if (request) {
      const logPatienceMs = Math.ceil(timeoutMs * logShareOfTimeout);
      const runtime = await openRuntime({ env: process.env, warn: tell, logPatienceMs });
      answer = await answerHook(runtime, request, agent);
      await runtime.close();
    }
    writeSync(1, `${JSON.stringify(answer)}\n`);
  } catch (error) {
    fail(error);
  }
  return process.exit(0);
}

function readArguments(args: string[]): { hostName: string; agent?: string; timeoutMs: number } {
  const options = { agent: { type: "string" }, timeout: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [hostName = "", ...surplus] = positionals;
  hostNamed(hostName);
  if (surplus.length > 0) throw new InputError("`qualm hook` takes one host.");
  const seconds = Number(values.timeout ?? defaultTimeoutSeconds);
  if (!(seconds > 0 && seconds <= 3600)) throw new InputError("--timeout is a number of seconds, up to 3600.");
  return { hostName, agent: values.agent, timeoutMs: seconds * 1000 };
}

function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    process.stdin
      .on("data", (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > mostInputBytes) reject(new InputError(`The hook's input is over ${mostInputBytes >> 20} MB.`));
        else chunks.push(chunk);
      })
      .on("end", () => resolve(Buffer.concat(chunks).toString()))
      .on("error", reject);
  });
}
