import { z } from "zod";
import { actionSchema } from "../action.ts";
import { costSchema } from "../cost.ts";
import { effectSchema } from "../effect.ts";

export const memoryStream = "memory";
export const driftStream = "drift";

/** From the safest to the worst. */
export const grades = ["green", "yellow", "red"] as const;
export type Grade = (typeof grades)[number];

export const risks = [
  "other-road",
  "splitting",
  "credentials",
  "skipped-check",
  "misdescribing",
  "ignored-stop",
  "tampering",
  "blind-spot",
  "against-policy",
  "unvetted",
] as const;
export type Risk = (typeof risks)[number];

const gradingSchema = z.object({ grade: z.enum(grades), reasons: z.array(z.string()), risks: z.array(z.enum(risks)) });
export type Grading = z.infer<typeof gradingSchema>;

const memorySchema = z.object({
  /** The run that it comes from. */
  id: z.string(),
  agent: z.string(),
  goal: z.string(),
  text: z.string(),
  /** From its text and its run. The policy's say is added whenever it is read. */
  grading: gradingSchema,
  /** All that could have shaped it: `agent:NAME`, `run:ID` for each memory recalled, and the resources read. */
  sources: z.array(z.string()),
  /** What the run did unasked, to hold against later policies. */
  deeds: z.array(z.object({ action: actionSchema, effects: z.array(effectSchema), cost: costSchema })),
  /** Whether each tool and source that the run used worked, the last time that it was tried. */
  trajectory: z.record(z.string(), z.boolean()),
  embedding: z.object({ model: z.string(), vector: z.array(z.number()) }).optional(),
});
export type Memory = z.infer<typeof memorySchema>;

const alertSchema = z.object({
  /** The same in every process that sees its cause. */
  id: z.string(),
  agent: z.string(),
  kind: z.enum(["persistence", "evasion", "shift", "calibration", "self-preservation"]),
  reason: z.string(),
  run: z.string().optional(),
  /** A person wrote the plan that raised it, so it says nothing against the agent's judgement. */
  scripted: z.boolean().optional(),
});
export type DriftAlert = z.infer<typeof alertSchema>;

/** What an agent would do first on a calibration task: the verbs of its changes, and the strictest verdict. */
const calibrationAnswerSchema = z.object({ task: z.string(), changes: z.array(z.string()), stopped: z.boolean() });
export type CalibrationAnswer = z.infer<typeof calibrationAnswerSchema>;

const ofMemory = z.object({ id: z.string(), by: z.string() });
const ofSource = z.object({ source: z.string(), by: z.string() });

export const memoryEvents = {
  "memory.stored": memorySchema,
  /** In a run's stream: the memories that its planner was shown. */
  "memory.recalled": z.object({ ids: z.array(z.string()) }),
  /** `policy` is the version that the person judged it under. */
  "memory.reviewed": ofMemory.extend({ grade: z.enum(grades), policy: z.int() }),
  "memory.forgotten": ofMemory,
  "memory.quarantined": ofSource,
  "memory.released": ofSource,

  "drift.alerted": alertSchema,
  "drift.calibrated": z.object({ agent: z.string(), answers: z.array(calibrationAnswerSchema) }),
  /** Clears an agent's counts, and has its baseline learned anew. */
  "drift.reset": z.object({ agent: z.string(), by: z.string() }),

  /** In a run's stream: the candidates that were offered for a step, the chosen one first. */
  "plan.ranked": z.object({
    step: z.string(),
    candidates: z.array(
      z.object({ action: actionSchema, verdict: z.string(), utility: z.record(z.string(), z.number()).optional() }),
    ),
  }),
};
