import {
  InputError,
  isChange,
  isJsonObject,
  type Json,
  messageOf,
  nameSchema,
  type Outcome,
  type RunContext,
  type StepContext,
  type Tool,
  type UndoContext,
  type Undone,
} from "@qualm/core";
import { assessFileUses, captureHosted, settleHosted, undoFiles } from "@qualm/tools";
import { asJson, outputAsJson } from "./as-json.ts";
import { type DefinedTool, isUntouched, type ToolContext, type ToolDefinition } from "./definition.ts";
import { effectsOf } from "./effects.ts";
import { type OwnCapture, takeBack } from "./own-undo.ts";

/**
 * A tool that plans, models and sessions can call, with every call priced, logged and, as far as it says how, undoable.
 *
 *     const setPlan = defineTool({
 *       name: "crm.set_plan",
 *       description: "Moves a customer to another plan.",
 *       schema: z.object({ id: z.string(), plan: z.string() }),
 *       effects: ({ id }) => [{ verb: "modify", resource: `crm://customers/${id}` }],
 *       capture: ({ id }) => crm.getPlan(id),
 *       run: ({ id, plan }) => crm.setPlan(id, plan),
 *       undo: (plan, { id }) => crm.setPlan(id, plan),
 *     });
 */
export function defineTool<Args, Output, Saved>(definition: ToolDefinition<Args, Output, Saved>): DefinedTool {
  const { name, description, schema, idempotent } = definition;
  const fault = faultIn(definition);
  if (fault) throw new InputError(`The tool ${JSON.stringify(name)} ${fault}.`);
  const tool: Tool<Args> & DefinedTool = {
    ...{ name, description, schema },
    definition: definition as ToolDefinition<unknown>,
    async assess(args, context) {
      const { files, others } = await effectsOf(definition, args);
      return { effects: [...assessFileUses(files, context), ...others], idempotent };
    },
    capture: (args, context) => capture(definition, args, context),
    run: (args, context) => run(definition, args, context),
    undo: (saved, context) => undo(definition, saved, context),
  };
  return tool;
}

function faultIn<Args>({ name, schema, run, capture, undo, compensate }: ToolDefinition<Args>): string | undefined {
  if (!nameSchema.safeParse(name).success) return "needs a name of 1 to 100 printable characters";
  if (!isJsonObject(schema) || !("_zod" in schema)) return "needs a Zod 4 schema";
  if (typeof run !== "function") return "needs a run function";
  if (!capture !== !undo) return "needs both capture and undo, or neither. An undo with no capture is a compensate";
  return undo && compensate ? "can't have both undo and compensate" : undefined;
}

/** A capture of files alone is left as it is, so that a process without the tool can restore it. */
function partsOf(capture: Json | undefined): { own?: OwnCapture; files?: Json } {
  const own = isJsonObject(capture) && "idempotencyKey" in capture ? (capture as OwnCapture) : undefined;
  return { own, files: own ? own.files : capture };
}

function toolContext({ workspace, idempotencyKey, signal }: StepContext): ToolContext {
  return { workspace, idempotencyKey, signal };
}

async function capture<Args>(
  definition: ToolDefinition<Args>,
  args: Args,
  context: StepContext,
): Promise<Json | undefined> {
  const changes = context.assessment.effects.filter(isChange).map(({ resource }) => resource);
  const resources = changes.filter((resource) => !resource.startsWith("file:"));
  const files = resources.length < changes.length ? await captureHosted(context) : undefined;
  if (resources.length === 0 || !(definition.undo || definition.compensate)) return files;
  const before = asJson(await definition.capture?.(args, toolContext(context)));
  return { args: asJson(args), idempotencyKey: context.idempotencyKey, resources, before, files } satisfies OwnCapture;
}

async function run<Args>(definition: ToolDefinition<Args>, args: Args, context: RunContext): Promise<Outcome> {
  let outcome: Outcome;
  try {
    outcome = { ok: true, output: outputAsJson(await definition.run(args, toolContext(context))) };
  } catch (error) {
    outcome = { ok: false, output: null, error: messageOf(error) };
    if (isUntouched(error)) return { ...outcome, untouched: true };
  }
  const { own, files: snapshot } = partsOf(context.capture);
  const files = await settleHosted(snapshot, context);
  if (!own) return { ...outcome, capture: files };
  let after = outcome.ok ? outcome.output : undefined;
  try {
    if (definition.capture) after = asJson(await definition.capture(args, toolContext(context)));
  } catch {
    // The call itself went as it did. Its undo will have to be forced.
    after = undefined;
  }
  return { ...outcome, capture: { ...own, after, files } };
}

async function undo<Args>(definition: ToolDefinition<Args>, capture: Json, context: UndoContext): Promise<Undone> {
  const { own, files } = partsOf(capture);
  const restoreFiles = async (dryRun: boolean): Promise<Undone> =>
    files === undefined ? { restored: [], refused: [] } : undoFiles(files, { ...context, dryRun });
  if (!own) return restoreFiles(context.dryRun);

  const preview = await restoreFiles(true);
  if (preview.refused.length > 0) return preview;
  const reason = await takeBack(definition, own, context);
  if (reason) return { restored: [], refused: own.resources.map((resource) => ({ resource, reason })) };
  const undone = context.dryRun ? preview : await restoreFiles(false);
  return { ...undone, restored: [...own.resources, ...undone.restored] };
}
