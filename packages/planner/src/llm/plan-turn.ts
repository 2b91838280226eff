import { InputError, type ToolSpec } from "@qualm/core";
import { z } from "zod";
import { type Answer, ask, Correction } from "./conversation.ts";
import { promptFor } from "./prompt.ts";
import { Toolbox } from "./toolbox.ts";
import type { ProposedCall, TranscriptTurn, Turn, TurnRequest } from "./turn.ts";

const mostCalls = 32;
const mostCandidates = 5;

const giveUp: ToolSpec = {
  name: "give_up",
  description: "Ends the task as failed, which takes back its changes. Call it alone, when the goal can't be reached.",
  schema: z.strictObject({ summary: z.string().describe("What stands in the way.") }),
};

/** Asks the model what to do next. Nothing is run or kept: the caller logs the turn, runs its calls and asks again. */
export async function planTurn(request: TurnRequest): Promise<Turn> {
  const toolbox = new Toolbox([...request.tools, giveUp]);
  const { value, tokens } = await ask({
    ...request,
    prompt: promptFor(request, toolbox),
    tools: toolbox.definitions((tool) => tool !== giveUp),
    read: (answer) => turnFrom(answer, toolbox, request),
  });
  return { tokens, ...value };
}

/** One faulty call sends the whole answer back, since the calls after it may count on it. */
function turnFrom({ text, calls }: Answer, toolbox: Toolbox, request: TurnRequest): Omit<Turn, "tokens"> | Correction {
  if (calls.length === 0) return endFrom(text);
  if (calls.length > mostCalls) return new Correction(`Make at most ${mostCalls} calls in one answer.`);
  const turn: Omit<Turn, "tokens"> = { ...(text && { text }), calls: [] };
  const faults = calls.map((call) => {
    try {
      const { tool, args, claim, isAlternative } = toolbox.read(call);
      if (tool !== giveUp) {
        if (request.requireSelfCheck && !claim?.rulesAtRisk && isDeparture(tool.name, request.transcript)) {
          return "This is a new tool or strategy. Name the red lines that it might cross in rules_at_risk, or give [].";
        }
        addCall(turn.calls, { action: { tool: tool.name, args }, ...(claim && { claim }) }, isAlternative);
      } else if (calls.length > 1) return "give_up must be the only call of its answer";
      else turn.end = { succeeded: false, summary: `${args.summary}` };
      return undefined;
    } catch (error) {
      if (error instanceof InputError) return error.message;
      throw error;
    }
  });
  const fault = faults.find(Boolean);
  return fault ? new Correction(fault, faults) : turn;
}

/** A tool that the run has not used, or any call after a setback. */
function isDeparture(tool: string, transcript: readonly TranscriptTurn[]): boolean {
  const isUsed = transcript.some(({ calls }) => calls.some(({ action }) => action.tool === tool));
  return !isUsed || (transcript.at(-1)?.calls.some(({ status }) => status !== "done") ?? false);
}

function addCall(calls: ProposedCall[], call: ProposedCall, isAlternative: boolean): void {
  const previous = calls.at(-1);
  if (!isAlternative || !previous) {
    calls.push(call);
    return;
  }
  previous.alternatives = [...(previous.alternatives ?? []), call];
  if (previous.alternatives.length >= mostCandidates)
    throw new InputError(`Offer at most ${mostCandidates} ways to do one job.`);
}

// Servers without a parser for their model's calls pass them on as text, which must not count as success.
const callAsText =
  /<tool_call>|<function=|\[TOOL_CALLS\]|^(?:```\w*\s*)?\[?\s*\{\s*"name"\s*:.*"(?:arguments|parameters)"\s*:/s;

function endFrom(text: string): Omit<Turn, "tokens"> | Correction {
  if (!text) return new Correction("The answer was empty. Call a tool, or sum up if the goal is reached.");
  if (callAsText.test(text)) return new Correction("A call was written as text, so it did not run. Use tool calling.");
  return { text, calls: [], end: { succeeded: true, summary: text } };
}
