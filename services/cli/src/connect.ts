import { type Host, openRuntime, personIn, type Runtime, type RuntimeOptions } from "@qualm/runtime";
import { openHost } from "@qualm/worker";
import { tell } from "./output.ts";

export interface JsonOption {
  json?: boolean;
}

export async function withRuntime<Result>(
  work: (runtime: Runtime) => Promise<Result>,
  options: Partial<RuntimeOptions> = {},
): Promise<Result> {
  const runtime = await openRuntime({ env: process.env, warn: tell, ...options });
  try {
    return await work(runtime);
  } finally {
    await runtime.close();
  }
}

/** For commands that change no state. */
export function withReadOnlyRuntime<Result>(work: (runtime: Runtime) => Promise<Result>): Promise<Result> {
  return withRuntime(work, { readOnly: true });
}

/** For commands that make runs move. The host is reached first, so that nothing is logged that it can't take up. */
export function withHost<Result>(
  work: (runtime: Runtime, host: Host) => Promise<Result>,
  options?: Partial<RuntimeOptions>,
): Promise<Result> {
  return withRuntime(async (runtime) => {
    const host = await openHost(runtime);
    try {
      return await work(runtime, host);
    } finally {
      await host.close();
    }
  }, options);
}

export function person(): string {
  return personIn(process.env);
}
