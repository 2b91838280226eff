import { expect, test } from "vitest";
import { modelFrom } from "./model-from.ts";
import { refusal } from "./testing/refusal.ts";

const baseUrl = "http://127.0.0.1:1/v1";
const openAi = "openai-compatible";

test.each([
  [{ model: "anthropic/c" }, { ANTHROPIC_API_KEY: "k", QUALM_MODEL: "x" }, { provider: "anthropic", name: "c" }],
  [{}, { QUALM_MODEL: "openai/g", OPENAI_API_KEY: "k" }, { provider: openAi, name: "g" }],
  [{ model: "meta/llama" }, { QUALM_MODEL_URL: baseUrl }, { provider: openAi, name: "meta/llama", baseUrl }],
  [{ model: "claude-x", baseUrl }, { QUALM_MODEL_URL: "http://h" }, { provider: openAi, name: "claude-x", baseUrl }],
  [{ model: "claude-x" }, { ANTHROPIC_API_KEY: "k" }, { provider: "anthropic", name: "claude-x" }],
  [{ model: "m" }, { ANTHROPIC_BASE_URL: baseUrl }, { provider: "anthropic", name: "m", baseUrl }],
  [{ model: "openai/anthropic/c" }, { OPENAI_BASE_URL: baseUrl }, { provider: openAi, name: "anthropic/c", baseUrl }],
])("%j with %j", (options, env, model) => expect(modelFrom(options, env)).toEqual(model));

test.each([
  [{}, "QUALM_MODEL"],
  [{ model: "anthropic/c" }, "ANTHROPIC_API_KEY"],
  [{ model: "m", baseUrl: "localhost:11434" }, "must start with http"],
  [{ model: "m", baseUrl: "http://me:hunter22@h/" }, "can't hold credentials"],
])("refuses %j", (options, message) => expect(refusal(() => modelFrom(options, {}))).toContain(message));
