import { z } from "zod";
import { actionSchema, stepSchema } from "../action.ts";
import { budgetSchema, spendSchema } from "../budget.ts";
import { caseSchema } from "../gate/case.ts";
import { decisionSchema } from "../gate/verdict.ts";
import { jsonSchema } from "../json.ts";
import { modelSchema } from "../model.ts";

export function runStream(run: string): string {
  return `run/${run}`;
}

export function runOfStream(stream: string): string | undefined {
  return stream.startsWith("run/") ? stream.slice("run/".length) : undefined;
}

export const endStatusSchema = z.enum(["completed", "rolled_back", "denied", "cancelled", "needs_attention"]);
export type EndStatus = z.infer<typeof endStatusSchema>;

/** A step is up to three actions: its own, its `verify`, and its compensation. */
export const partSchema = z.enum(["main", "verify", "undo"]);
export type Part = z.infer<typeof partSchema>;

const checkSchema = z.object({
  step: z.string(),
  case: caseSchema,
  /** The policy's version. */
  policy: z.int(),
  decision: decisionSchema,
  /** Under a canary, the current policy's verdict. */
  baseline: decisionSchema.shape.verdict.optional(),
  /** What an approval of this call is bound to. Only a call that may need one has it. */
  fingerprint: z.string().optional(),
});
export type Check = z.infer<typeof checkSchema>;

/** Something that a rollback or an undo did not take back. */
const leftoverSchema = z.object({ step: z.string(), resource: z.string(), reason: z.string() });
export type Leftover = z.infer<typeof leftoverSchema>;

/** The run and step that a run takes up from, with what it inherits. */
const forkSchema = z.object({
  run: z.string(),
  step: z.string(),
  /** Steps that ended there, and that are neither run nor undone here. `output` is as the state kept it. */
  past: z.array(
    z.object({
      spec: stepSchema,
      status: z.enum(["completed", "failed", "denied", "rejected", "skipped", "undone"]),
      output: jsonSchema.optional(),
      error: z.string().optional(),
    }),
  ),
  /** Set if the other run read credentials. The field's name has each one encrypted. */
  secrets: z.array(z.object({ secret: z.string() })).optional(),
});
export type Fork = z.infer<typeof forkSchema>;

const ofStep = z.object({ step: z.string() });
const ofPart = ofStep.extend({ part: partSchema });
/** For a plan, `step` is its first. */
const ofApproval = ofStep.extend({ approval: z.string(), kind: z.enum(["step", "plan", "unknown-outcome", "veto"]) });

export const runEvents = {
  "run.started": z.object({
    agent: z.string(),
    name: z.string().optional(),
    workspace: z.string(),
    /** The machine, or group of workers, that holds the workspace. */
    host: z.string(),
    steps: z.array(stepSchema),
    goal: z.object({ text: z.string(), model: modelSchema }).optional(),
    fork: forkSchema.optional(),
    /** What set the run off. It came from outside, so plans and models get it as a step's result. */
    payload: jsonSchema.optional(),
    budget: budgetSchema,
    /** A person approves the vetted plan before its first step. */
    review: z.boolean().optional(),
    /** The agents that it acts for. Their limits bind it too. */
    principals: z.array(z.string()).optional(),
    /** The runs that delegated this one, the root first. */
    ancestors: z.array(z.object({ run: z.string(), agent: z.string() })).optional(),
    /** Its steps arrive one at a time from an outside agent, of this kind: `sdk`, `mcp`, `claude-code`… */
    session: z.string().optional(),
  }),
  /** A session's next step. `hosted` marks one that another program will run, with that program's id for the call. */
  "call.received": z.object({ step: stepSchema, hosted: z.object({ call: z.string().optional() }).optional() }),
  "plan.proposed": z.object({
    steps: z.array(stepSchema),
    text: z.string().optional(),
    /** The planner says that it is done, or gives up. */
    end: z.object({ succeeded: z.boolean(), summary: z.string() }).optional(),
    tokens: z.number(),
    milliseconds: z.number(),
  }),
  /** `asks` are the steps that will need a person, as things stand before the first. */
  "plan.vetted": z.object({ asks: z.array(checkSchema) }),

  "step.checked": checkSchema,
  "step.skipped": ofStep.extend({ reason: z.string() }),
  /** It will be checked again at `until`. */
  "step.deferred": ofStep.extend({ until: z.number(), reason: z.string() }),
  /** It failed before it could act, for instance on a reference to a result that isn't there. */
  "step.invalid": ofStep.extend({ error: z.string() }),
  "step.started": ofPart.extend({
    /** The state folder that holds the capture, and the lock that proves this attempt alive or dead. */
    home: z.string(),
    /** For `verify` and `undo`, the call as it was finally checked. The step's own is in `step.checked`. */
    call: caseSchema.pick({ action: true, effects: true }).optional(),
    capture: jsonSchema.optional(),
    inverse: actionSchema.optional(),
    idempotent: z.boolean().optional(),
    approval: z.string().optional(),
    /** Its host is yet to ask a person, and runs it only on a yes. */
    hostAsks: z.boolean().optional(),
  }),
  "step.captured": ofPart.extend({ capture: jsonSchema }),
  /** A started step that holds no process: it ends at `until`, or with the run `child`. */
  "step.suspended": ofStep.extend({
    until: z.number().optional(),
    child: z.string().optional(),
    /** The share of the run's budget that is set aside for the child. */
    lent: budgetSchema.optional(),
  }),
  "step.finished": ofPart.extend({
    ok: z.boolean(),
    output: jsonSchema,
    error: z.string().optional(),
    untouched: z.boolean().optional(),
    capture: jsonSchema.optional(),
    /** What a child run used up. */
    spent: spendSchema.optional(),
    /** The state of the file that the step read, to notice if someone else changes it. */
    saw: z.object({ resource: z.string(), stamp: z.string() }).optional(),
  }),
  /** An attempt is written off, so that the action can run again. */
  "step.reset": ofPart.extend({ reason: z.string(), restored: z.boolean(), until: z.number().optional() }),
  /** Later work that a forced undo is about to overwrite. */
  "step.displaced": ofStep.extend({ tool: z.string(), capture: jsonSchema }),
  /** `partly`: its captures are restored, but it has other effects that last. */
  "step.undone": ofStep.extend({ restored: z.array(z.string()), partly: z.boolean().optional() }),

  "approval.requested": ofApproval.extend({
    reasons: z.array(z.string()),
    /** For a veto window, when silence becomes a yes. */
    until: z.number().optional(),
  }),
  "approval.answered": ofApproval.extend({
    approved: z.boolean(),
    by: z.string(),
    reason: z.string().optional(),
    expiresAt: z.number(),
    /** The yes also covers the later steps that vetting showed. */
    wholePlan: z.boolean().optional(),
    /** For an unknown outcome: the step did take effect, and must not run again. */
    done: z.boolean().optional(),
  }),

  "run.paused": z.object({}),
  "run.resumed": z.object({}),
  "run.handed_over": z.object({ agent: z.string() }),
  "run.cancel_requested": z.object({ by: z.string(), reason: z.string().optional() }),
  /** The run can't go on, for a reason that is no step's. */
  "run.failed": z.object({ reason: z.string() }),
  "run.undo_requested": z.object({
    by: z.string(),
    /** A parent's rollback asks, so the bounds of automatic rollback hold. */
    automatic: z.boolean().optional(),
    /** Only this step. */
    step: z.string().optional(),
    force: z.boolean().optional(),
    /** Bring back what a forced undo overwrote, instead. */
    displaced: z.boolean().optional(),
  }),
  "run.ended": z.object({
    status: endStatusSchema,
    reason: z.string().optional(),
    left: z.array(leftoverSchema),
    /** A session is between calls. That settles no undo or cancellation, with which it may have crossed. */
    idle: z.boolean().optional(),
  }),
};
