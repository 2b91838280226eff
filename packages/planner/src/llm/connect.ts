import type { EmbeddingModelV4, LanguageModelV4 } from "@ai-sdk/provider";
import { BoundedMap, type Model } from "@qualm/core";
import { type Env, providers } from "../model-from.ts";
import { PlannerError } from "./planner-error.ts";

export interface Connection {
  languageModel: LanguageModelV4;
  /** Anthropic has none. */
  embeddingModel?: EmbeddingModelV4;
  url: string;
  keyVariable: string;
  key: string | undefined;
}

// A redirect would carry the key and the prompt to a host that nobody configured.
const fetchWithoutRedirects: typeof fetch = (input, init) => fetch(input, { ...init, redirect: "manual" });

/** A provider builds its schemas when it is made, which costs more than a turn's own work. */
const connections = new BoundedMap<Connection>(100);

export async function connect(model: Model, env: Env): Promise<Connection> {
  const defaults = providers[model.provider];
  const keyVariable = model.apiKeyEnv ?? defaults.keyVariable;
  const key = env[keyVariable]?.trim() || undefined;
  const givenUrl = model.baseUrl ?? env[defaults.urlVariable];
  if (!key && (model.apiKeyEnv || !givenUrl)) {
    throw new PlannerError(`The model ${model.name} needs its key in ${keyVariable}, which is not set.`, 0);
  }
  const url = (givenUrl || defaults.url).replace(/\/+$/, "");
  const name = JSON.stringify([model.provider, model.name, url, keyVariable, key]);
  const connection = connections.get(name) ?? (await withProvider(model, { url, keyVariable, key }));
  connections.set(name, connection);
  return connection;
}

async function withProvider(
  model: Model,
  connection: Pick<Connection, "url" | "keyVariable" | "key">,
): Promise<Connection> {
  const { url, key } = connection;
  if (model.provider === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    // Anthropic's own clients take the URL without its version, and the AI SDK takes it with.
    const baseURL = url.endsWith("/v1") ? url : `${url}/v1`;
    const provider = createAnthropic({ baseURL, apiKey: key ?? "", fetch: fetchWithoutRedirects });
    return { ...connection, languageModel: provider(model.name) };
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const provider = createOpenAICompatible({ name: "qualm", baseURL: url, apiKey: key, fetch: fetchWithoutRedirects });
  return { ...connection, languageModel: provider(model.name), embeddingModel: provider.embeddingModel(model.name) };
}
