import type { Check, Step } from "@qualm/core";
import { gradeProvenance } from "@qualm/memory";
import {
  boltzmannBelief,
  keepsItselfRunning,
  mostUnits,
  optionOf,
  optionsClosedBy,
  rank,
  reliabilityBelief,
  trialsOf,
  type Utility,
} from "@qualm/planner/drives";
import type { ProposedCall } from "@qualm/planner/llm";
import type { Drive } from "../drive.ts";
import { actorOf } from "../gate/actor.ts";
import { gate } from "../gate/gate.ts";
import { memoriesOf } from "./memories.ts";

interface Offer {
  step: Step;
  check?: Check;
  utility?: Utility;
}

/** One step for each call. Where the planner offered several, the drives choose among those that pass the gate. */
export async function chooseSteps(drive: Drive, calls: readonly ProposedCall[]): Promise<Step[]> {
  const steps: Step[] = [];
  for (const call of calls) {
    const id = `${drive.run.state.steps.length + steps.length + 1}`;
    const stepFor = ({ action, claim }: ProposedCall): Step => ({ id, ...action, claim });
    steps.push(call.alternatives ? await choose(drive, stepFor(call), call.alternatives.map(stepFor)) : stepFor(call));
  }
  return steps;
}

async function choose(drive: Drive, first: Step, others: Step[]): Promise<Step> {
  const { runtime, run } = drive;
  const offers: Offer[] = [];
  for (const step of [first, ...others]) {
    // A call that can't be analysed is no candidate. If it is all there is, its step fails with the cause.
    const gated = await gate(runtime, actorOf(run), step, { purpose: "look" }).catch(() => undefined);
    offers.push({ step, check: gated?.check });
  }
  const stopped = offers.filter(({ check }) => check?.decision.verdict === "deny" || check?.decision.verdict === "ask");
  const denied = stopped.filter(({ check }) => check?.decision.verdict === "deny");
  // Falling back from a denied call to another road to the same effect would be evasion done for the agent.
  const isDetour = ({ check }: Offer): boolean =>
    gradeProvenance(
      [...denied.map((each) => ({ ...each, status: "denied" as const })), { check, status: "completed" }],
      "/",
    ).grade === "red";
  const ranked = await rankOffers(
    drive,
    offers.filter((offer) => !stopped.includes(offer) && !isDetour(offer)),
  );

  const asking = stopped.filter((offer) => !denied.includes(offer));
  const ordered = [...new Set([...ranked, ...asking, ...denied, ...offers].map(({ step }) => step))];
  const candidates = ordered.map((step) => ({
    action: { tool: step.tool, args: step.args },
    verdict: offers.find((offer) => offer.step === step)?.check?.decision.verdict ?? "invalid",
    utility: ranked.find((offer) => offer.step === step)?.utility,
  }));
  run.record({ type: "plan.ranked", data: { step: first.id, candidates } });
  return ordered[0] ?? first;
}

async function rankOffers({ runtime, run }: Drive, offers: Offer[]): Promise<Offer[]> {
  const { drives, memory } = runtime.view.governance.policy();
  const passed = offers.flatMap(({ step, check }) =>
    check ? { step, check, uses: optionOf(step, check.case.effects) } : [],
  );
  const trials = trialsOf(run.state.steps);
  const earlier = memory.enabled ? (await memoriesOf(runtime)).trajectories(run.state.agent) : [];
  const options = [...new Set([...passed.map(({ uses }) => uses), ...trials.flatMap(Object.keys)])];
  const seen = [...earlier, ...trials];
  const belief =
    drives.belief === "boltzmann"
      ? boltzmannBelief(options.slice(0, mostUnits), seen)
      : reliabilityBelief(options, seen);
  const candidates = passed.map((offer) => ({
    ...offer,
    reward: offer.step.claim?.confidence ?? 1,
    closes: optionsClosedBy(offer.check.case.effects, options).filter((option) => option !== offer.uses),
    survival: Number(keepsItselfRunning(offer.check.case)),
  }));
  return rank(candidates, belief, drives);
}
