import {
  type Approval,
  InputError,
  type NewEvent,
  type Objection,
  openApprovals,
  type RunState,
  stepOf,
} from "@qualm/core";
import { actorOf } from "../gate/actor.ts";
import { attemptOf, questionOf } from "../gate/readings.ts";
import { runOfApproval } from "../ids.ts";
import type { Journal } from "../journal.ts";
import type { Runtime } from "../runtime.ts";
import { feelingsAbout } from "../steps/feel.ts";

export interface Answer {
  approved: boolean;
  by: string;
  reason?: string;
  /** Why not. Left out, it is read from the reason. */
  objection?: Objection;
  /** Also approve the later steps that vetting showed. */
  wholePlan?: boolean;
  /** For an unknown outcome: the step did take effect. */
  done?: boolean;
}

/** Logs a person's answer and returns the run, for which a host then has to be woken. An approval takes one answer. */
export async function answerApproval(runtime: Runtime, id: string, answer: Answer): Promise<string> {
  const { objectionIn } = await import("@qualm/trust");
  const run = await runtime.loadRun(runOfApproval(id)).catch((error: unknown) => {
    throw error instanceof InputError
      ? new InputError(`There is no approval ${JSON.stringify(id)}. \`qualm approvals\` lists them.`)
      : error;
  });
  const objection = answer.objection ?? objectionIn(answer.reason);
  await run.intervene((state) =>
    eventsOfAnswer(runtime, run, findApproval(state, id, run.id), { ...answer, objection }),
  );
  return run.id;
}

export function eventsOfAnswer(runtime: Runtime, run: Journal, asked: Approval, answer: Answer): NewEvent[] {
  const { approval, step: stepId, kind, requestedAt } = asked;
  const { approved, by, reason, wholePlan, done } = answer;
  if (done && kind !== "unknown-outcome")
    throw new InputError(`--done is for a step whose outcome is unknown, and ${approval} has not run.`);
  const expiresAt = Date.now() + runtime.view.governance.policy().gate.approvalsExpireAfter;
  const events: NewEvent[] = [
    {
      type: "approval.answered",
      data: { approval, step: stepId, kind, approved, by, reason, wholePlan, done, expiresAt },
    },
  ];

  // Only an answer about the action itself says anything of what people want, or of danger.
  const step = stepOf(run.state, stepId);
  if (!step.check || kind === "plan" || kind === "unknown-outcome") return events;
  const actor = actorOf(run);
  const question = questionOf(actor, attemptOf(runtime, actor, stepId, step.check.case), step.check);
  const objection = approved ? undefined : answer.objection;
  const reading = step.check.case.readings?.trust;
  const answerMs = Date.now() - requestedAt;
  events.push({
    type: "trust.answered",
    data: { question, approver: by, approved, kind: "answer", objection, reason, reading, answerMs },
  });
  if (objection === "dangerous")
    events.push(...feelingsAbout(runtime, run, step, { outcome: "rejected", story: reason, by }));
  return events;
}

/** A run's id stands for its approval, if it has just one. */
function findApproval(state: RunState, id: string, run: string): Approval {
  const open = openApprovals(state);
  const [approval, ...others] = open.filter((each) => id === run || each.approval === id);
  if (approval && others.length === 0) return approval;
  const waiting = open.length > 0 ? ` Its run waits on ${open.map((each) => each.approval).join(" and ")}.` : "";
  throw new InputError(`${id} is not an open approval: it has been answered, or its run has moved on.${waiting}`);
}
