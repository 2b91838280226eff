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
  const hosting = async (runtime: Runtime): Promise<Result> => {
    const host = await openHost(runtime);
    try {
      return await work(runtime, host);
    } finally {
      await host.close();
    }
  };
  return withRuntime((runtime) => withMcpTools(runtime, hosting), options);
}

/** Adds the tools of the MCP servers that the policy tells how to reach. */
async function withMcpTools<Result>(runtime: Runtime, work: (runtime: Runtime) => Promise<Result>): Promise<Result> {
  const servers = Object.entries(runtime.view.governance.policy().mcp.servers).filter(
    ([, { command, url }]) => command ?? url,
  );
  if (servers.length === 0) return work(runtime);
  const { tools, close } = await (await import("@qualm/gateway/mcp")).connectAgentTools(runtime, servers);
  try {
    return await work({
      ...runtime,
      tools: new Map([...runtime.tools, ...tools.map((tool) => [tool.name, tool] as const)]),
    });
  } finally {
    await close();
  }
}

export function person(): string {
  return personIn(process.env);
}
