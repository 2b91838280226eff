import { type Action, actionSchema, InputError, type StepState, type Tool } from "@qualm/core";
import { ConflictError } from "@qualm/log";
import { newRunId } from "../ids.ts";
import type { ApprovalReport } from "../operations/report.ts";
import { defaultAgentName, startEvent } from "../operations/start.ts";
import type { Runtime } from "../runtime.ts";
import { controlTools } from "../steps/control-tools.ts";
import { Keeper } from "./keeper.ts";
import type { CallResult } from "./result.ts";
import { stepFor, takeFurther } from "./steps.ts";

/** A wait looks at the log this often in any case, as news can be lost, and an undo sends none. */
const longestNapMs = 1000;
/** Dots and a closing `-aN` would make it the id of a child run or of an approval. */
const idPattern = /^(?!.*-a\d+$)[\w-]{1,100}$/;

export interface SessionOptions {
  /** Goes on with the session of this id, if there is one. */
  id?: string;
  agent?: string;
  /** The workspace, unless the agent names one. */
  folder: string;
  name?: string;
  /** What the calls come from: `sdk`, `mcp`, `claude-code`… */
  kind: string;
  /** Tools besides the runtime's. */
  tools?: readonly Tool[];
}

export interface CallOptions {
  /** The tool for this call, in place of any of the same name. */
  tool?: Tool;
  /** Stops the tool. A call that waits stops waiting, and its question stays open. */
  signal?: AbortSignal;
  /** Wait for a person's answer, or for a veto window to pass, instead of returning `waiting`. */
  wait?: boolean;
  /** Hears of each question once. If it has answered by the time it resolves, the call goes on even without `wait`. */
  onAsk?(approval: ApprovalReport): unknown;
}

/** A run whose steps come from an outside agent, and are carried out by the process that makes the call. */
export interface Session {
  id: string;
  /** Takes an action through the gate. Calls may overlap. One that fails or is denied takes nothing back. */
  call(action: Action, options?: CallOptions): Promise<CallResult>;
}

export async function openSession(runtime: Runtime, options: SessionOptions): Promise<Session> {
  const { id, keeper } = await keepSession(runtime, options);
  const inHand = new Set<string>();

  async function call(given: Action, { tool, signal, wait, onAsk }: CallOptions = {}): Promise<CallResult> {
    const action = asLogged(given);
    let step: StepState | undefined;
    let asked: string | undefined;
    let wake = (): void => {};
    const hear = (): void => wake();
    const stopListening = runtime.view.onIntervention(id, hear);
    signal?.addEventListener("abort", hear);
    try {
      for (let isFirst = true; ; isFirst = false) {
        const news = new Promise<void>((resolve) => (wake = resolve));
        const result = await keeper.holding((drive) => {
          step = step ? (drive.run.state.stepsById.get(step.spec.id) ?? step) : stepFor(drive.run, action, inHand);
          inHand.add(step.spec.id);
          return takeFurther(drive, step, { tool, signal }, isFirst);
        });
        if (result.status !== "waiting") return result;
        if (onAsk && result.approval && result.approval.id !== asked) {
          asked = result.approval.id;
          await onAsk(result.approval);
        } else if (wait) {
          const timer = setTimeout(
            hear,
            Math.min((result.until ?? Number.POSITIVE_INFINITY) - Date.now(), longestNapMs),
          );
          if (!signal?.aborted) await news;
          clearTimeout(timer);
        } else return result;
        if (signal?.aborted) return result;
      }
    } finally {
      stopListening();
      signal?.removeEventListener("abort", hear);
      if (step) inHand.delete(step.spec.id);
    }
  }

  return { id, call };
}

/** Starts the session's run, unless it exists. */
export async function keepSession(
  runtime: Runtime,
  options: SessionOptions,
): Promise<{ id: string; workspace: string; keeper: Keeper }> {
  const { id = newRunId(), agent = defaultAgentName, folder, name, kind, tools = [] } = options;
  if (!idPattern.test(id)) {
    throw new InputError("A session's id has 1 to 100 letters, digits, _ and -, and doesn't end like an approval's.");
  }
  // Sleeping and delegating need a host to drive the run.
  const own = [...runtime.tools.values()].filter((tool) => !controlTools.some(({ name }) => name === tool.name));
  const keeper = new Keeper({ ...runtime, tools: new Map([...own, ...tools].map((tool) => [tool.name, tool])) }, id);
  const { state } = await keeper.load().catch(async (error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    const { type, data } = startEvent(runtime, { agent, folder, name });
    await runtime.createRun(id, { type, data: { ...data, session: kind } }).catch((failure: unknown) => {
      if (!(failure instanceof ConflictError)) throw failure;
    });
    return keeper.load();
  });
  if (!state.start.session) throw new InputError(`Run ${id} is not a session.`);
  if (state.agent !== agent) throw new InputError(`Session ${id} belongs to the agent ${state.agent}.`);
  return { id, workspace: state.start.workspace, keeper };
}

/** The action as the log will give it back, so that the same call is recognised later. */
export function asLogged({ tool, args }: Action): Action {
  const parsed = actionSchema.safeParse(JSON.parse(JSON.stringify({ tool, args })));
  if (!parsed.success) throw new InputError("A call needs a tool's name, and an object of arguments.");
  return parsed.data;
}
