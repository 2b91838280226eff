import { clip, InputError, isWithin, type JsonObject, printable } from "@qualm/core";
import { sha256 } from "@qualm/log";
import { openHostedSession, type Runtime } from "@qualm/runtime";
import { clipped } from "../clipped.ts";
import { refusalOf } from "../refusal.ts";
import { actionOf } from "./action.ts";
import type { HookHost, HostCall, HostEvent } from "./host.ts";
import { hostNamed } from "./hosts/index.ts";
import type { HookOptions } from "./options.ts";
import { objectIn, optionalText, text } from "./payload.ts";

const longestError = 500;

/** No objection, and no `allow` either: the host's own permissions stay in force. */
export const noObjection: JsonObject = {};

/** A hook's input that concerns Qualm. */
export interface HookRequest {
  hostName: string;
  host: HookHost;
  event: HostEvent;
  call: HostCall;
  payload: JsonObject;
}

/** Undefined for what is no call of a shell, file or MCP tool. Throws on anything that it can't make out. */
export function readRequest(hostName: string, input: string): HookRequest | undefined {
  const named = hostNamed(hostName);
  const payload = objectIn(input.replace(/^\ufeff/, ""), "The hook's input");
  // Cursor also runs the hooks that are installed for Claude Code, with its own payloads.
  const host = "cursor_version" in payload ? hostNamed("cursor") : named;
  const name = text(payload, "hook_event_name");
  const event = Object.hasOwn(host.events, name) ? host.events[name] : undefined;
  if (!event && ("tool_name" in payload || "command" in payload)) {
    throw new InputError(`The events of ${host.title} are ${Object.keys(host.events).join(", ")}, and not ${name}.`);
  }
  const call = event && host.callIn(payload);
  return event && call && { hostName, host, event, call, payload };
}

export async function answerHook(
  runtime: Runtime,
  request: HookRequest,
  { agent = request.hostName, inbox }: HookOptions,
): Promise<JsonObject> {
  const { hostName, host, event, payload } = request;
  const { cwd, folder } = foldersIn(payload);
  const conversation = optionalText(payload, "conversation_id", "session_id") ?? folder;
  const id = sessionIdOf(hostName, agent, conversation);
  const session = await openHostedSession(runtime, {
    id,
    agent,
    folder,
    kind: hostName,
    name: `${host.title} in ${folder}`,
  });
  const policy = runtime.view.governance.policy();
  const { action, tool } = actionOf(request.call, { cwd, workspace: session.workspace, policy });
  const call = optionalText(payload, "tool_use_id");

  if (event.after) {
    const { ending, output, error } = event.after(payload);
    const isDetached = ending === "succeeded" && request.call.kind === "shell" && request.call.isDetached;
    await session.after(action, {
      call,
      ending: isDetached ? "detached" : ending,
      output: clipped(output),
      error: error && clip(error, longestError),
    });
    return noObjection;
  }

  const result = await session.before(action, { call, tool, hostAsks: event.before?.enforcesAsk && !inbox });
  if (result.status !== "completed") return host.answer("deny", printable(refusalOf(result)));
  return result.hostAsks ? host.answer("ask", printable(`Qualm: ${result.reasons.join(" ")}`)) : noObjection;
}

/** Every hook of one conversation arrives at the same run. */
export function sessionIdOf(hostName: string, agent: string, conversation: string): string {
  // The underscore keeps a hash such as a1234 from making it look like an approval's id.
  return `${hostName}_${sha256(JSON.stringify([agent, conversation])).slice(0, 12)}`;
}

/** The folder that the host is in, and the project's. */
function foldersIn(payload: JsonObject): { cwd: string; folder: string } {
  const roots = [payload.workspace_roots].flat().filter((root) => typeof root === "string");
  const cwd = optionalText(payload, "cwd") ?? roots[0] ?? process.cwd();
  return { cwd, folder: roots.find((root) => isWithin(cwd, root)) ?? roots[0] ?? cwd };
}
