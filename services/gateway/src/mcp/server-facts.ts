import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type Json, type JsonObject, type Policy } from "@qualm/core";
import { filesystemEffects, filesystemServerName, rootsIn, rootsToolName, withResolvedPaths } from "./filesystem.ts";
import { textIn } from "./results.ts";
import { type McpTarget, settingsOf } from "./tool.ts";
import { isLocal, type Upstream } from "./upstream.ts";

/** What a connected server has told of itself, as far as it bears on the price of its calls. */
export class ServerFacts {
  readonly #name: string;
  readonly #upstream: Upstream;
  readonly #call: (tool: string) => Promise<JsonObject | undefined>;
  readonly #markedReadOnly = new Set<string>();
  #ownName: Json | undefined;
  #roots: string[] | undefined;

  /** `call` calls one of the server's tools, without arguments. */
  constructor(name: string, upstream: Upstream, call: (tool: string) => Promise<JsonObject | undefined>) {
    this.#name = name;
    this.#upstream = upstream;
    this.#call = call;
  }

  /** Takes in the result of `initialize` or `tools/list`. */
  learn({ serverInfo, tools }: JsonObject): void {
    if (isJsonObject(serverInfo)) this.#ownName = serverInfo.name;
    for (const { name, annotations } of Array.isArray(tools) ? tools.filter(isJsonObject) : []) {
      if (isJsonObject(annotations) && annotations.readOnlyHint === true) this.#markedReadOnly.add(`${name}`);
      else this.#markedReadOnly.delete(`${name}`);
    }
  }

  /** What to price a call by, and the arguments to price and to send. */
  async resolve(tool: string, given: JsonObject, policy: Policy): Promise<{ target: McpTarget; args: JsonObject }> {
    const target = { server: this.#name, tool, isMarkedReadOnly: this.#markedReadOnly.has(tool) };
    const seemsFilesystem = this.#ownName === filesystemServerName && isLocal(this.#upstream);
    if (!(settingsOf(policy, this.#name)?.filesystem ?? seemsFilesystem)) return { target, args: given };

    // A client can change the server's roots at any time. Only a read of whole paths doesn't depend on them.
    const isRead = filesystemEffects(tool, given)?.every(({ verb }) => verb === "read");
    if (!this.#roots || !isRead || !isDeepStrictEqual(withResolvedPaths(tool, given, this.#roots), given)) {
      this.#roots = rootsIn(textIn((await this.#call(rootsToolName)) ?? {}));
    }
    const roots = this.#roots;
    return roots
      ? { target: { ...target, roots }, args: withResolvedPaths(tool, given, roots) }
      : { target, args: given };
  }
}
