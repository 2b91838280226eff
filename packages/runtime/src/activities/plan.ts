import { defaultGoalBudget, messageOf, type RunState, remaining } from "@qualm/core";
import type { TranscriptTurn, Turn } from "@qualm/planner/llm";
import type { Drive } from "../drive.ts";
import { actorOf } from "../gate/actor.ts";
import { exhaust } from "../steps/budget.ts";

/** One turn of the run's model. What it proposes is logged, and then goes through the gate like any plan. */
export async function plan(drive: Drive): Promise<void> {
  const { runtime, run, interruption } = drive;
  const { governance } = runtime.view;
  const { state } = run;
  const { goal, budget } = state.start;
  if (!goal) return;
  const left = { ...defaultGoalBudget, ...remaining(budget, state.spent) };
  if (left.tokens === 0) return exhaust(drive, "tokens");
  if (left.milliseconds === 0) return exhaust(drive, "milliseconds");
  // Denied calls use up no steps, so turns need a bound of their own.
  if (state.turnCount > 2 * (budget.steps ?? defaultGoalBudget.steps)) return exhaust(drive, "steps");

  const [{ planTurn, PlannerError }, { briefingFor, chooseSteps, prepareTurn, watchRun }] = await Promise.all([
    import("@qualm/planner/llm"),
    import("../memory/index.ts"),
  ]);
  // The drift watch looks at the last turn while the model thinks. An alert still comes before the next check.
  const watching = watchRun(drive);
  watching.catch((error: unknown) => interruption.abort(error));
  const memories = await prepareTurn(drive);
  if (state.stopping) return watching;

  const profile = governance.findAgent(state.agent);
  const timeUp = AbortSignal.timeout(Math.min(left.milliseconds, defaultGoalBudget.milliseconds));
  const startedAt = Date.now();
  let turn: Turn;
  try {
    turn = await planTurn({
      model: (state.agent !== state.start.agent && profile?.model) || goal.model,
      ...briefingFor(runtime, actorOf(run), memories),
      goal: goal.text,
      transcript: runtime.log.redacted(transcriptOf(state), state.secrets),
      omittedTurns: state.turnCount - state.turns.length,
      left,
      signal: AbortSignal.any([interruption.signal, timeUp]),
    });
  } catch (error) {
    if (interruption.signal.aborted) return;
    if (timeUp.aborted) return exhaust(drive, "milliseconds");
    const tokens = error instanceof PlannerError ? error.tokens : 0;
    turn = { tokens, calls: [], end: { succeeded: false, summary: `The planner failed: ${messageOf(error)}` } };
  } finally {
    await watching;
  }

  const steps = await chooseSteps(drive, turn.calls);
  const { text, end, tokens } = turn;
  run.record({ type: "plan.proposed", data: { steps, text, end, tokens, milliseconds: Date.now() - startedAt } });
}

function transcriptOf({ turns }: RunState): TranscriptTurn[] {
  return turns.map(({ text, steps }) => ({
    text,
    calls: steps.map(({ spec: { id, tool, args, claim }, status, error, output }) => ({
      id,
      action: { tool, args },
      claim,
      status: status === "completed" ? "done" : status,
      result: [error, output].filter((part) => part !== undefined).join("\n"),
    })),
  }));
}
