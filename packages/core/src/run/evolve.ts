import type { Step } from "../action.ts";
import type { TimedEvent } from "../events/event.ts";
import type { Fork } from "../events/run.ts";
import type { Json } from "../json.ts";
import { evolveApproval } from "./evolve-approval.ts";
import { evolveSession } from "./evolve-session.ts";
import { evolveStep } from "./evolve-step.ts";
import { keptOutput } from "./outputs.ts";
import { hasEnded, type RunState, type StepState, triggerStepId } from "./state.ts";

const mostTurnsKept = 40;

export function initialState({ data, at }: TimedEvent<"run.started">): RunState {
  const state: RunState = {
    // Only `steps` holds the plan, so that a step can be shed.
    start: { ...data, steps: [], fork: undefined },
    startedAt: at,
    agent: data.agent,
    principals: [...(data.principals ?? [])],
    steps: [],
    stepsById: new Map(),
    firstOpen: 0,
    firstWhole: 0,
    acted: new Set(),
    asks: data.goal ? [] : undefined,
    approvalCount: 0,
    turns: [],
    turnCount: 0,
    spent: { steps: 0, tokens: 0, milliseconds: 0 },
    secrets: [],
    hasReadSecrets: false,
    stamps: new Map(),
    paused: false,
    endCount: 0,
  };
  if (data.payload !== undefined) addPayload(state, data.payload);
  if (data.fork) inherit(state, data.fork);
  addSteps(state, data.steps);
  return state;
}

/** Folds one event into the state, in place: a run can have tens of thousands of steps. */
export function evolve(state: RunState, event: TimedEvent): void {
  if (state.start.session) evolveSession(state, event);
  switch (event.type) {
    case "call.received":
      state.turnCount++;
      for (const step of addSteps(state, [event.data.step])) step.hosted = event.data.hosted;
      break;
    case "plan.proposed":
      addTurn(state, event);
      break;
    case "plan.vetted":
      state.asks = event.data.asks;
      break;
    case "approval.requested":
    case "approval.answered":
      evolveApproval(state, event);
      break;
    case "run.paused":
    case "run.resumed":
      state.paused = event.type === "run.paused";
      break;
    case "run.handed_over":
      state.principals.push(state.agent);
      state.agent = event.data.agent;
      break;
    case "run.cancel_requested":
      state.stopping ??= { status: "cancelled", reason: event.data.reason ?? `Cancelled by ${event.data.by}.` };
      break;
    case "run.failed":
      state.stopping ??= { status: "rolled_back", reason: event.data.reason };
      break;
    case "run.undo_requested":
      state.undoing = event.data;
      break;
    case "run.ended":
      state.end = event.data;
      state.endCount++;
      if (!event.data.idle) state.undoing = undefined;
      break;
    default:
      evolveStep(state, event);
  }
  for (let step = state.steps[state.firstOpen]; step && hasEnded(step); step = state.steps[state.firstOpen]) {
    state.firstOpen++;
  }
}

function addPayload(state: RunState, payload: Json): void {
  const spec = { id: triggerStepId, tool: triggerStepId, args: {}, referenced: true };
  const step: StepState = { spec, status: "completed", failures: 0, acts: {} };
  step.output = keptOutput(state, step, payload);
  state.stepsById.set(spec.id, step);
  if (state.start.goal) state.turnCount = state.turns.push({ steps: [step] });
}

function inherit(state: RunState, { past, secrets }: Fork): void {
  state.hasReadSecrets = secrets !== undefined;
  state.secrets = (secrets ?? []).map(({ secret }) => secret);
  const steps = past.map((ended): StepState => ({ ...ended, failures: 0, acts: {} }));
  for (const step of steps) state.stepsById.set(step.spec.id, step);
  // A plan only refers to them. A model is told of them, and its steps are numbered on from them.
  if (!state.start.goal) return;
  state.firstOpen = state.steps.push(...steps);
  state.turnCount += steps.length;
  state.turns.push(...steps.slice(1 - mostTurnsKept).map((step) => ({ steps: [step] })));
}

function addSteps(state: RunState, specs: Step[]): StepState[] {
  return specs.map((spec) => {
    const step: StepState = { spec, status: "pending", failures: 0, acts: {} };
    state.steps.push(step);
    state.stepsById.set(spec.id, step);
    return step;
  });
}

function addTurn(state: RunState, { data }: TimedEvent<"plan.proposed">): void {
  state.spent.tokens += data.tokens;
  state.spent.milliseconds += data.milliseconds;
  state.turnCount++;
  state.turns.push({ text: data.text, steps: addSteps(state, data.steps) });
  if (state.turns.length > mostTurnsKept) {
    for (const step of state.turns.shift()?.steps ?? []) step.output = undefined;
  }
  if (data.end?.succeeded) state.summary = data.end.summary;
  else if (data.end) state.stopping ??= { status: "rolled_back", reason: data.end.summary };
}
