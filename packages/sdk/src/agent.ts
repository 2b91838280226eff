import { type Action, InputError, messageOf } from "@qualm/core";
import type { Affect, CallResult } from "@qualm/server/shapes";
import type { DefinedTool } from "./definition.ts";
import type { Qualm } from "./qualm.ts";
import type { SessionOptions } from "./session.ts";

export interface Situation {
  goal: string;
  /** Every call so far, oldest first. One that was denied or failed says why. */
  history: readonly (Action & CallResult)[];
  affect: Affect;
}

/** Gives the next calls, or a summary when it is done. To give up, it throws. */
export type Planner = (situation: Situation) => Action[] | string | Promise<Action[] | string>;

export interface AgentDefinition extends Pick<SessionOptions, "onAsk"> {
  name: string;
  /** Besides those that Qualm has. */
  tools?: readonly DefinedTool[];
  planner: Planner;
  /** 100 by default. */
  maxTurns?: number;
}

export interface AgentResult extends Pick<Situation, "history"> {
  run: string;
  /** A planner that threw or ran out of turns is `rolled_back`, unless something could not be taken back. */
  status: "completed" | "rolled_back" | "needs_attention";
  summary: string;
}

export interface Agent {
  run(qualm: Qualm, goal: string, options?: { signal?: AbortSignal }): Promise<AgentResult>;
}

/** An agent whose planner is your own code. All that it proposes goes through the gate. */
export function defineAgent({ name, tools = [], planner, maxTurns = 100, onAsk }: AgentDefinition): Agent {
  if (typeof planner !== "function") throw new InputError(`The agent ${name} needs a planner function.`);
  return {
    async run(qualm, goal, { signal } = {}) {
      const { run, call } = await qualm.session({ agent: name, name: goal || undefined, onAsk });
      const history: (Action & CallResult)[] = [];
      try {
        for (let turn = 0; turn < maxTurns; turn++) {
          signal?.throwIfAborted();
          const next = await planner({ goal, history, affect: await qualm.affect(name) });
          if (typeof next === "string") return { run, status: "completed", summary: next, history };
          if (!Array.isArray(next)) throw new Error("A planner returns a list of calls, or a text when it is done.");
          for (const { tool, args } of next) {
            const result = await call(tools.find((each) => each.name === tool) ?? tool, args, { signal });
            history.push({ tool, args, ...result });
            // The rest of the turn was planned on this call's success.
            if (result.status !== "completed") break;
          }
        }
        throw new Error(`The planner was not done after ${maxTurns} turns.`);
      } catch (error) {
        const { refused } = await qualm.undo(run);
        return {
          run,
          status: refused.length > 0 ? "needs_attention" : "rolled_back",
          summary: messageOf(error),
          history,
        };
      }
    },
  };
}
