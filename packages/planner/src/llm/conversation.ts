import {
  APICallError,
  type LanguageModelV4FunctionTool,
  type LanguageModelV4Message,
  type LanguageModelV4ToolCall,
} from "@ai-sdk/provider";
import { clip, formatDuration, type Model, messageOf, printable, redact, secretsIn } from "@qualm/core";
import type { Env } from "../model-from.ts";
import { type Connection, connect } from "./connect.ts";
import { exchange, userMessage } from "./messages.ts";
import { PlannerError } from "./planner-error.ts";
import { askedDelayMs, withRetries } from "./retry.ts";

export interface Answer {
  text: string;
  calls: LanguageModelV4ToolCall[];
}

/** What the model must put right: one text for the whole answer, or one for each of its calls. */
export class Correction {
  readonly cause: string;
  readonly perCall: readonly (string | undefined)[];

  constructor(cause: string, perCall: readonly (string | undefined)[] = []) {
    this.cause = cause;
    this.perCall = perCall;
  }
}

export interface Question<T> {
  model: Model;
  env: Env;
  prompt: LanguageModelV4Message[];
  tools: LanguageModelV4FunctionTool[];
  left: { tokens: number; milliseconds: number };
  signal: AbortSignal;
  read(answer: Answer): T | Correction;
}

const mostAnswers = 4;
const longestWaitMs = 600_000;
const charactersPerToken = 4;
const longestCause = 1000;
const anthropicOutputTokens = 16_384;
const stops: Record<string, string> = {
  length: "The answer was cut off at the output limit. Do less in one answer.",
  "content-filter": "The answer was refused or filtered by the provider.",
};

/** Asks until `read` accepts an answer. An abort throws the signal's reason; any other failure, a `PlannerError`. */
export async function ask<T>(question: Question<T>): Promise<{ value: T; tokens: number }> {
  const { model, env, tools, left } = question;
  const connection = await connect(model, env);
  const waitMs = Math.max(0, Math.ceil(Math.min(left.milliseconds, longestWaitMs)));
  const deadline = Date.now() + waitMs;
  const timeout = AbortSignal.timeout(waitMs);
  const abortSignal = AbortSignal.any([question.signal, timeout]);
  // Anthropic requires a limit. OpenAI-compatible servers disagree on its name, and have defaults of their own.
  const maxOutputTokens = model.provider === "anthropic" ? anthropicOutputTokens : undefined;
  const prompt = [...question.prompt];
  let tokens = 0;

  const fail = (cause: string): never => {
    const message = `The model ${model.name} at ${connection.url} ${cause}`;
    const secrets = [...secretsIn(env), ...(connection.key ? [connection.key] : [])];
    throw new PlannerError(printable(clip(redact(message, secrets), longestCause)), tokens);
  };

  for (let answers = 1; ; answers++) {
    const generate = () => connection.languageModel.doGenerate({ prompt, tools, maxOutputTokens, abortSignal });
    const { content, usage, finishReason } = await withRetries(generate, deadline, abortSignal).catch((error) => {
      question.signal.throwIfAborted();
      return fail(timeout.aborted ? `gave no answer in ${formatDuration(waitMs)}.` : explain(error, connection));
    });
    tokens += (usage.inputTokens.total || estimate([prompt, tools])) + (usage.outputTokens.total || estimate(content));
    const answer: Answer = {
      text: content
        .flatMap((part) => (part.type === "text" ? part.text : []))
        .join("")
        // Local reasoning models leave their thoughts in the text.
        .replace(/^\s*<think>.*?<\/think>/s, "")
        .trim(),
      calls: content.filter((part) => part.type === "tool-call"),
    };
    const stop = stops[finishReason.unified];
    const value = stop ? new Correction(stop) : question.read(answer);
    if (!(value instanceof Correction)) return { value, tokens };
    if (answers === mostAnswers) fail(`gave ${answers} unusable answers in a row. The last fault: ${value.cause}`);
    if (tokens >= left.tokens) fail(`spent the token budget on unusable answers. The last fault: ${value.cause}`);
    prompt.push(...correctionMessages(answer, value, answers));
  }
}

function estimate(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / charactersPerToken);
}

function correctionMessages({ text, calls }: Answer, correction: Correction, round: number): LanguageModelV4Message[] {
  const results = calls.map(({ toolName, input }, index) => ({
    id: `retry_${round}_${index}`,
    name: toolName,
    // Servers refuse a history with broken JSON in it, so the call is shown as text.
    input: { unusable: input },
    isError: true,
    result: correction.perCall[index] ?? "Not run, as the answer had a fault. Make this call again if it is needed.",
  }));
  return [...exchange(text, results), ...(correction.perCall.length > 0 ? [] : [userMessage(correction.cause)])];
}

function explain(error: unknown, { keyVariable }: Connection): string {
  if (!APICallError.isInstance(error)) return `failed: ${messageOf(error)}`;
  const { statusCode: status, message } = error;
  if (status === undefined) return `can't be reached: ${message}`;
  if (status < 300) return `did not answer in its provider's format (${message}). Check the URL and the provider.`;
  const answered = `answered ${status}: ${message.replace(/\.$/, "")}.`;
  if (status === 401 || status === 403) return `${answered} Check the key in ${keyVariable}.`;
  if (status === 404 || status < 400) return `${answered} Check the URL and the model's name.`;
  const delayMs = askedDelayMs(error);
  return delayMs ? `${answered} It asks for a wait of ${formatDuration(delayMs)}.` : answered;
}
