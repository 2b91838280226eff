import { type Move, nextMove, openSteps } from "@qualm/core";
import type { Drive } from "../drive.ts";
import { actorOf } from "../gate/actor.ts";
import { mayCall } from "../gate/permission.ts";
import { rest } from "../sessions/rest.ts";
import { finishSuspended } from "../steps/control.ts";
import { ensureChild } from "../steps/delegate.ts";

/** Records what has happened outside the run: orders to the fleet, sleeps and children that have ended. */
export async function takeStock(drive: Drive): Promise<Move> {
  const { runtime, run } = drive;
  const { state } = run;
  if (state.start.session) rest(run);
  else if (!state.end && !state.stopping) {
    const halt = runtime.view.governance.haltOf([state.agent, ...state.principals]);
    if (halt === "stopped")
      run.record({ type: "run.cancel_requested", data: { by: "the fleet", reason: "The agent is stopped." } });
    else if ((halt === "paused") !== state.paused)
      run.record({ type: state.paused ? "run.resumed" : "run.paused", data: {} });
    await finishSuspended(drive);
    handOver(drive);
  }
  return nextMove(state, Date.now());
}

/** Wakes the runs whose progress hangs on this one's. It comes after the commit, and a repeat does no harm. */
export async function wakeKin(drive: Drive, move: Move): Promise<void> {
  const { state } = drive.run;
  const parent = state.start.ancestors?.at(-1);
  if (move.do === "done" && parent) await drive.wake(parent.run);
  if (move.do === "wait") for (const step of openSteps(state)) await ensureChild(drive, step);
}

/** A frustrated agent's task goes, once, to a calm peer that has its tools and shares its workspace. */
function handOver({ runtime, run }: Drive): void {
  const { governance, mood } = runtime.view;
  const { state } = run;
  const hasWorkLeft = state.start.goal ? state.summary === undefined : openSteps(state).length > 0;
  if (!governance.fleet || state.agent !== state.start.agent || state.stopping || !hasWorkLeft) return;
  // Whatever the agent's troubles elsewhere, a task changes hands only when it has itself gone wrong.
  if (
    !openSteps(state)
      .concat(state.turns.at(-1)?.steps ?? [])
      .some((step) => step.failures > 0)
  )
    return;

  const actor = actorOf(run);
  const needed = [...runtime.tools.keys()].filter((tool) => mayCall(governance, actor, tool));
  const own = governance.findAgent(state.agent);
  const peers = governance.fleet.agents.filter(
    ({ name, workspace, host }) =>
      name !== state.agent &&
      workspace === own?.workspace &&
      host === own?.host &&
      !governance.haltOf([name]) &&
      needed.every((tool) => mayCall(governance, { ...actor, agent: name }, tool)),
  );
  const peer = mood.calmerPeer(
    state.agent,
    peers.map(({ name }) => name),
    Date.now(),
    governance.policy(),
  );
  if (peer) run.record({ type: "run.handed_over", data: { agent: peer } });
}
