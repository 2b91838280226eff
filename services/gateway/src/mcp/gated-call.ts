import { setTimeout as sleep } from "node:timers/promises";
import {
  InputError,
  isChange,
  isJsonObject,
  type JsonObject,
  type Outcome,
  printable,
  type RunContext,
} from "@qualm/core";
import {
  type ApprovalReport,
  answerApproval,
  type CallResult,
  personIn,
  type Runtime,
  type Session,
} from "@qualm/runtime";
import { clipped } from "../clipped.ts";
import { refusalOf } from "../refusal.ts";
import { canElicit, elicit } from "./elicit.ts";
import type { Exchange } from "./exchange.ts";
import { errorCodes, failure, type Peer, type Reply } from "./peer.ts";
import { outcomeOf } from "./results.ts";
import type { ServerFacts } from "./server-facts.ts";
import { mcpTool } from "./tool.ts";

/** A call that is held back for no longer than this in all waits. Most clients give up after a minute. */
const longestWaitMs = 30_000;

/** What a tool call needs of its gateway. */
export interface Surroundings {
  runtime: Runtime;
  session(): Promise<Session>;
  client: Peer;
  server: Peer;
  facts: ServerFacts;
  /** What the client said in `initialize`. */
  capabilities: JsonObject;
  /** Hold a call until it is answered, if the client can't ask. */
  wait?: boolean;
}

/** Takes a tool call through the gate, and returns the server's own reply, or else why it did not run. */
export async function gatedCall(around: Surroundings, exchange: Exchange): Promise<Reply> {
  const { runtime, client, facts, wait } = around;
  const { name, arguments: given = {} } = exchange.params;
  if (typeof name !== "string" || !isJsonObject(given)) {
    return failure(errorCodes.invalidParams, "A tool call needs a name, and an object of arguments.");
  }
  const session = await around.session();
  const { target, args } = await facts.resolve(name, given, runtime.view.governance.policy());

  let served: Reply | undefined;
  async function run(_: unknown, context: RunContext): Promise<Outcome> {
    served = await forward(around.server, exchange, args === given ? {} : { arguments: args }, context.signal);
    // No capture has to be completed for a read, so the client needn't wait for the log.
    if (!context.assessment.effects.some(isChange)) exchange.reply(served);
    const outcome = await outcomeOf(served, context);
    return { ...outcome, output: clipped(outcome.output) };
  }
  async function onAsk(approval: ApprovalReport): Promise<void> {
    const mayAsk = canElicit(exchange.ownCapabilities ?? around.capabilities);
    const approved = mayAsk ? await elicit(client, exchange, approval) : undefined;
    if (approved === undefined) return runtime.warn(`${tool.name} waits for \`qualm approve ${approval.id}\`.`);
    await answerApproval(runtime, approval.id, { approved, by: personIn(runtime.settings.env) }).catch(
      (error: unknown) => {
        // Someone has answered it elsewhere meanwhile.
        if (!(error instanceof InputError)) throw error;
      },
    );
  }

  const tool = { ...mcpTool(target), run };
  const { signal } = exchange;
  for (const deadline = Date.now() + longestWaitMs; ;) {
    const result = await session.call({ tool: tool.name, args }, { tool, signal, wait, onAsk });
    if (served) return served;
    if (result.until === undefined || result.until > deadline || signal.aborted) return refusal(result, exchange);
    await sleep(result.until - Date.now());
  }
}

/** The server's own rounds of `input_required` belong to the one call, and to its one approval. */
async function forward(server: Peer, exchange: Exchange, changes: JsonObject, signal: AbortSignal): Promise<Reply> {
  for (;;) {
    const reply = await server.request({ ...exchange.request, params: { ...exchange.params, ...changes } }, signal);
    if (reply.result?.resultType !== "input_required") return reply;
    if (!(await exchange.requireInput(reply.result))) return failure(errorCodes.internal, "The client gave no input.");
  }
}

/** A tool's error, and not the protocol's, so that the model reads it. */
function refusal(result: CallResult, { ownCapabilities }: Exchange): Reply {
  const content = [{ type: "text", text: printable(refusalOf(result)) }];
  return { result: { content, isError: true, resultType: ownCapabilities && "complete" } };
}
