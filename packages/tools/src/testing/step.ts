import {
  decide,
  defaultPolicy,
  type Effect,
  type Json,
  type Outcome,
  type Place,
  type Tool,
  type UndoContext,
  type Undone,
} from "@qualm/core";
import { undoFiles } from "../capture/undo.ts";
import { deleteTool } from "../fs/delete.ts";
import { moveTool } from "../fs/move.ts";
import { listTool, readTool } from "../fs/read.ts";
import { writeTool } from "../fs/write.ts";
import { shellTool } from "../shell/tool.ts";

/** A shell command, or a tool's name with its arguments. */
export type Call = string | [tool: string, args: object];

export interface Performed extends Outcome {
  effects: Effect[];
  /** The last capture that the log would hold. */
  capture: Json;
}

const tools: Tool[] = [readTool, listTool, writeTool, moveTool, deleteTool, shellTool];

function parse(call: Call): { tool: Tool; args: unknown } {
  const [name, args] = typeof call === "string" ? ["shell", { command: call }] : call;
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) throw new Error(`No tool is named ${name}`);
  return { tool, args: tool.schema.parse(args) };
}

export async function assess(place: Place, call: Call): Promise<Effect[]> {
  const { tool, args } = parse(call);
  return (await tool.assess(args, { ...place, mayContact: false })).effects;
}

/** What the runtime does with an allowed or approved step. `log` hears of each capture as the log would. */
export async function perform(
  place: Place,
  call: Call,
  { signal = new AbortController().signal, log = (_: Json): void => {} } = {},
): Promise<Performed> {
  const { tool, args } = parse(call);
  const assessment = await tool.assess(args, { ...place, mayContact: true });
  const context = { ...place, assessment, idempotencyKey: "key", signal };
  let logged: Json = null;
  const record = async (capture: Json | undefined): Promise<void> => {
    if (capture === undefined) return;
    logged = JSON.parse(JSON.stringify(capture));
    log(logged);
  };
  await record(await tool.capture?.(args, context));
  const outcome = await tool.run(args, { ...context, capture: logged ?? undefined, record });
  await record(outcome.capture);
  return { ...outcome, effects: assessment.effects, capture: logged };
}

export function undo(place: Place, capture: Json, options: Partial<UndoContext> = {}): Promise<Undone> {
  return undoFiles(capture, {
    ...place,
    interrupted: false,
    dryRun: false,
    force: false,
    record: async () => {},
    ...options,
  });
}

/** Whether the gate would let these effects pass without a question. */
export function isQuiet(effects: Effect[]): boolean {
  const { verdict } = decide({ agent: "tester", action: { tool: "test", args: {} }, effects }, defaultPolicy);
  return verdict === "allow" || verdict === "protect";
}

export const captureKey = (): Buffer => Buffer.alloc(32);
