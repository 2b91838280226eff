import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import {
  type AssessContext,
  allowsTool,
  type Effect,
  hasTag,
  type JsonObject,
  jsonObjectSchema,
  type MappedEffect,
  type McpServerSettings,
  mapStrings,
  type Place,
  type Policy,
  type Tool,
} from "@qualm/core";
import { assessFileUses, captureHosted, type FileUse, hostedTool } from "@qualm/tools";
import { filesystemEffects } from "./filesystem.ts";

const longestPath = 4096;

/** One tool of one server, with what is known of it besides the policy. */
export interface McpTarget {
  server: string;
  tool: string;
  /** Set for the reference filesystem server: the folders that it was given, where changes are captured. */
  roots?: readonly string[];
  /** What the server says of the tool. */
  isMarkedReadOnly?: boolean;
}

export function settingsOf({ mcp: { servers } }: Policy, server: string): McpServerSettings | undefined {
  return Object.hasOwn(servers, server) ? servers[server] : undefined;
}

/** Prices, captures and undoes an MCP tool's calls. Whoever can reach the server adds `run`. */
export function mcpTool(target: McpTarget): Tool<JsonObject> {
  const { server, tool, roots = [] } = target;
  const withRoots = <Context extends Place>(context: Context): Context => {
    const { files } = context.policy;
    return { ...context, policy: { ...context.policy, files: { ...files, writable: [...files.writable, ...roots] } } };
  };
  return hostedTool({
    name: `mcp.${server}.${tool}`,
    schema: jsonObjectSchema,
    assess: (args, context) => ({ effects: effectsOf(target, args, withRoots(context)) }),
    capture: ({ content }, context) => captureHosted(withRoots(context), typeof content === "string" ? [content] : []),
  });
}

function effectsOf(target: McpTarget, args: JsonObject, context: AssessContext): Effect[] {
  const mapping = mappingOf(target, args, context.policy) ?? [{ verb: "unknown" }];
  const effects = mapping.flatMap((mapped) => {
    if (mapped.path === undefined) return remoteEffect(mapped, target, args);
    const paths = [args[mapped.path]].flat();
    // Only the server knows where a relative path starts.
    const isKnown = (path: unknown): path is string =>
      typeof path === "string" && (mapped.verb === "read" || isAbsolute(path));
    if (!paths.every(isKnown)) return remoteEffect({ verb: mapped.verb === "read" ? "read" : "unknown" }, target, args);
    const use = mapped.verb === "read" || mapped.verb === "delete" ? mapped.verb : "write";
    const uses = paths.map((path): FileUse => ({ use, path: path || "." }));
    return assessFileUses(uses, context);
  });
  return effects.some(({ resource }) => !resource.startsWith("file:"))
    ? [...effects, ...ownState(args, context)]
    : effects;
}

function mappingOf(target: McpTarget, args: JsonObject, policy: Policy): MappedEffect[] | undefined {
  const { server, tool, roots, isMarkedReadOnly } = target;
  const { tools = {}, trustAnnotations } = settingsOf(policy, server) ?? {};
  const fitting = Object.keys(tools).filter((pattern) => allowsTool([pattern], tool));
  const pattern = fitting.includes(tool) ? tool : fitting.sort((a, b) => b.length - a.length)[0];
  if (pattern !== undefined) return tools[pattern];
  const known = roots && filesystemEffects(tool, args);
  return known ?? (trustAnnotations && isMarkedReadOnly ? [{ verb: "read" }] : undefined);
}

function remoteEffect(
  { verb, resource, harm, harmless }: MappedEffect,
  { server, tool }: McpTarget,
  args: JsonObject,
): Effect {
  const fill = (_: string, name: string): string => encodeURIComponent(`${args[name] ?? "_"}`);
  return {
    verb,
    resource: resource?.replace(/\{(\w+)\}/g, fill) ?? `mcp://${server}/${encodeURIComponent(tool)}`,
    recovery: verb === "read" || harmless ? "none-needed" : "impossible",
    harm,
    note: verb === "unknown" ? `calls ${tool} on the MCP server ${server}` : undefined,
  };
}

/** Whatever a tool does with them, its arguments may not name Qualm's own files. */
function ownState(args: JsonObject, context: AssessContext): Effect[] {
  const paths = new Set<string>();
  mapStrings(args, (text) => {
    const path = text.length <= longestPath && localPathIn(text);
    if (path) paths.add(path);
    return text;
  });
  const uses = [...paths].map((path): FileUse => ({ use: "read", path }));
  return assessFileUses(uses, context).filter((effect) => hasTag(effect, "governance"));
}

/** Only the server knows where a relative path starts, so that is none. */
function localPathIn(text: string): string | undefined {
  try {
    const path = /^file:/i.test(text) ? fileURLToPath(text) : text;
    return /^~?\/[^\0\n]*$/.test(path) ? path : undefined;
  } catch {
    // The URL is malformed, or another host's.
    return undefined;
  }
}
