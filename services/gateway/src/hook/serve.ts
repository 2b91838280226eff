import { writeSync } from "node:fs";
import { InputError, messageOf, printable, redact } from "@qualm/core";
import { openRuntime } from "@qualm/runtime";
import { answerHook, noObjection, readRequest } from "./answer.ts";
import { readArguments, timeoutsOf } from "./options.ts";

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
    const { hostName, options } = readArguments(args);
    const { hookMs, logMs } = timeoutsOf(options);
    setTimeout(() => fail(`It took more than ${hookMs / 1000} seconds.`), hookMs);
    const request = readRequest(hostName, await readInput());
    if (request?.event.after) failureCode = warning;
    let answer = noObjection;
    if (request) {
      const runtime = await openRuntime({ env: process.env, warn: tell, logPatienceMs: logMs });
      answer = await answerHook(runtime, request, options);
      await runtime.close();
    }
    writeSync(1, `${JSON.stringify(answer)}\n`);
  } catch (error) {
    fail(error);
  }
  return process.exit(0);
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
