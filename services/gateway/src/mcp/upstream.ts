import { basename } from "node:path";
import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { InputError, type McpServerSettings } from "@qualm/core";
import type { Environment } from "@qualm/runtime";

export const mostMessageBytes = 128 << 20;

/** How to reach a server: by a command or by a URL. */
export type Upstream = Pick<McpServerSettings, "command" | "url" | "tokenEnv">;

const launchers = /^(?:npx|npm|pnpm|yarn|bunx?|deno|node|tsx|uvx?|pipx|python[\d.]*|env|docker|podman|run|exec|dlx)$/;
const plainParts = /^(?:index|main|cli|server|dist|build|src|bin|lib|\.*)$/;

export function transportTo({ command, url, tokenEnv }: Upstream, env: Environment): Transport {
  if (url !== undefined) {
    const token = tokenEnv && env[tokenEnv];
    if (tokenEnv && !token) throw new InputError(`The variable ${tokenEnv}, for the server's token, is not set.`);
    const headers = token ? { authorization: `Bearer ${token}` } : undefined;
    return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  }
  const [program = "", ...args] = command ?? [];
  const isShared = (entry: [string, string | undefined]): entry is [string, string] =>
    entry[1] !== undefined && !entry[0].startsWith("QUALM_");
  const shared = Object.fromEntries(Object.entries(env).filter(isShared));
  return new StdioClientTransport({ command: program, args, env: shared, maxBufferSize: mostMessageBytes });
}

/** Whether the server sees this machine's files at their own paths. */
export function isLocal({ command = [] }: Upstream): boolean {
  return (
    command.length > 0 && !command.some((word) => /^(?:docker|podman|nerdctl|kubectl|ssh|wsl)$/.test(basename(word)))
  );
}

/** A name from what the operator wrote. The one that a server gives itself could borrow another's policy and trust. */
export function nameOf({ command = [], url }: Upstream): string {
  const word = command.find(
    (each) => !/^-|^\w+(?:=|$)(?<![a-z\d])|^[A-Z_]+$/.test(each) && !launchers.test(basename(each)),
  );
  const parts = (word ?? "").replace(/(?<=.)@[^/]*$|\.\w+$/, "").split("/");
  const name = url === undefined ? parts.findLast((part) => !plainParts.test(part)) : new URL(url).host;
  return (name ?? "server").replace(/^(?:mcp-)?server-/, "").replace(/[^\w-]/g, "-");
}
