import {
  type Action,
  type Check,
  type Effect,
  type EventData,
  InputError,
  type Question,
  type TrustReading,
  trustStream,
} from "@qualm/core";
import type { SimilarAnswer, TrustReport } from "@qualm/trust";
import { keptModel } from "../fleet/kept-projection.ts";
import { freshActor } from "../gate/actor.ts";
import { assessCall } from "../gate/call.ts";
import { gate } from "../gate/gate.ts";
import { embedQuestion, questionOf } from "../gate/readings.ts";
import type { Runtime } from "../runtime.ts";
import { defaultAgentName, type RunRequest, workspaceFor } from "./start.ts";

type Where = Pick<RunRequest, "agent" | "folder">;
type Lesson = Pick<EventData<"trust.answered">, "approver" | "approved" | "reason">;

export interface TrustExplanation extends Partial<Omit<TrustReading, "spotCheck">> {
  verdict: Check["decision"]["verdict"];
  reasons: string[];
  /** Whether the verdict is trust's to give. If not, no answer changes it. */
  applies: boolean;
  similar: SimilarAnswer[];
}

const mostSimilar = 5;

/** What trust makes of an action, and from which answers. */
export async function explainTrust(runtime: Runtime, action: Action, where: Where): Promise<TrustExplanation> {
  const { question, check } = await askAbout(runtime, action, where);
  const trust = await runtime.view.trust();
  const { p, sigma, level, explanation } = trust.read(question, Date.now(), runtime.view.governance.policy()) ?? {};
  const { verdict, reasons } = runtime.log.redacted(check.decision);
  const similar = trust.similar(question, mostSimilar);
  return { verdict, reasons, applies: isForTrust(check), p, sigma, level, explanation, similar };
}

/** Logs answers that nobody was asked for. Returns whether they can bear on the action's verdict as things stand. */
export async function teachTrust(
  runtime: Runtime,
  action: Action,
  where: Where,
  lesson: Lesson & { times: number },
): Promise<boolean> {
  const { times, ...answer } = lesson;
  const { question, check } = await askAbout(runtime, action, where);
  const objection = answer.approved ? undefined : "dangerous";
  for (let count = 0; count < times; count++) {
    await runtime.publish(trustStream, {
      type: "trust.answered",
      data: { question, kind: "demonstration", objection, ...answer },
    });
  }
  // Folding now saves a snapshot, which spares the next check the work.
  await runtime.view.trust();
  return isForTrust(check);
}

export function resetTrust(runtime: Runtime, by: string): Promise<void> {
  return runtime.publish(trustStream, { type: "trust.reset", data: { by } });
}

export async function reportOnTrust(runtime: Runtime, maySave = false): Promise<TrustReport> {
  const { reportOn, Tally, tallyEventTypes } = await import("@qualm/trust");
  const { trust: settings } = runtime.view.governance.policy();
  const tally = await keptModel<InstanceType<typeof Tally>>(
    runtime,
    {
      // Which answers count as hasty depends on this setting.
      name: `tally-1/${settings.fatigue.quickestAnswer}`,
      types: tallyEventTypes,
      eventsPerSnapshot: 1000,
      create: (snapshot) => new Tally(settings, snapshot),
      apply: (model, event) => model.apply(event),
    },
    maySave,
  );
  return reportOn(tally, Date.now(), settings);
}

/** The effects of an action from an approval history, where tools and their arguments may be anyone's. */
export async function effectsInHistory(runtime: Runtime, action: Action, workspace: string): Promise<Effect[]> {
  if (!runtime.tools.has(action.tool)) return [];
  const assess = async (args: Action["args"]): Promise<Effect[]> =>
    (await assessCall(runtime, freshActor(defaultAgentName, workspace), { ...action, args }, false)).assessment.effects;
  // Another agent's shell may take further arguments, which must not keep its command from being read.
  const isCommand = action.tool === "shell" && typeof action.args.command === "string";
  try {
    return await assess(isCommand ? { command: action.args.command } : action.args);
  } catch (error) {
    if (error instanceof InputError && !isCommand) return [];
    // The tag is a ceiling: what could not be analysed never becomes automatic.
    return [{ verb: "unknown", resource: `tool:${action.tool}`, recovery: "impossible", tags: ["uncaptured"] }];
  }
}

async function askAbout(runtime: Runtime, action: Action, where: Where): Promise<{ question: Question; check: Check }> {
  const actor = freshActor(where.agent ?? defaultAgentName, workspaceFor(runtime, where));
  const { check, attempt } = await gate(runtime, actor, { id: "1", ...action }, { purpose: "look" });
  const question = runtime.log.redacted(questionOf(actor, attempt, check));
  return { question: { ...question, embedding: await embedQuestion(runtime, question) }, check };
}

function isForTrust({ decision: { sources } }: Check): boolean {
  return sources.length > 0 && sources.every((source) => source === "cost" || source === "trust");
}
