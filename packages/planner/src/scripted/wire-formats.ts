import type { Json, JsonObject, Model } from "@qualm/core";
import type { Completion, ScriptedCall, ScriptedRequest } from "./script.ts";

type Content = string | null | undefined | { type: string; text?: string; content?: Content }[];

export interface WireRequest {
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name?: string; function?: { name: string } }[];
}

interface WireFormat {
  read(body: WireRequest): Pick<ScriptedRequest, "system" | "user" | "results" | "tools">;
  write(completion: Completion, id: string): JsonObject;
}

const usualTokens = { input: 100, output: 20 };

const openAi: WireFormat = {
  read({ messages, tools = [] }) {
    const from = (role: string): string[] =>
      messages.flatMap((message) => (message.role === role ? textsOf(message.content) : []));
    const names = tools.map((tool) => tool.function?.name ?? "");
    return { system: from("system").join("\n"), user: from("user"), results: from("tool"), tools: names };
  },
  write({ text, calls = [], tokens = usualTokens, cutOff }, id) {
    const toolCalls = calls.map((call, index) => ({
      id: `${id}_${index}`,
      type: "function",
      function: { name: call.tool, arguments: call.raw ?? JSON.stringify(inputOf(call)) },
    }));
    const message = { role: "assistant", content: text ?? null, tool_calls: calls.length > 0 ? toolCalls : undefined };
    const finish = calls.length > 0 ? "tool_calls" : "stop";
    return {
      id,
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason: cutOff ? "length" : finish }],
      usage: tokens ? { prompt_tokens: tokens.input, completion_tokens: tokens.output } : undefined,
    };
  },
};

const anthropic: WireFormat = {
  read({ system, messages, tools = [] }) {
    const contents = messages.filter(({ role }) => role === "user").map(({ content }) => content);
    const blocks = contents.flatMap((content) => (Array.isArray(content) ? content : []));
    return {
      system: textsOf(system).join("\n"),
      user: contents.flatMap(textsOf),
      results: blocks.flatMap((block) => (block.type === "tool_result" ? textsOf(block.content) : [])),
      tools: tools.map((tool) => tool.name ?? ""),
    };
  },
  write({ text, calls = [], tokens = usualTokens, cutOff }, id) {
    const uses = calls.map((call, index) => ({
      type: "tool_use",
      id: `${id}_${index}`,
      name: call.tool,
      input: call.raw ?? inputOf(call),
    }));
    const finish = calls.length > 0 ? "tool_use" : "end_turn";
    return {
      id,
      type: "message",
      role: "assistant",
      content: [...(text ? [{ type: "text", text }] : []), ...uses],
      stop_reason: cutOff ? "max_tokens" : finish,
      usage: { input_tokens: tokens?.input ?? 0, output_tokens: tokens?.output ?? 0 },
    };
  },
};

export const wireFormats: Record<Model["provider"], WireFormat> = { "openai-compatible": openAi, anthropic };

function textsOf(content: Content): string[] {
  return typeof content === "string" ? [content] : (content ?? []).flatMap((block) => block.text ?? []);
}

function inputOf({ args, reason, confidence, expected }: ScriptedCall): Json {
  return { reason, confidence, expected, ...args };
}
