export type { Action, Cost, Effect, Json, JsonObject, Verb } from "@qualm/core";
export type {
  Affect,
  Approval,
  CallResult,
  LogEvent,
  Look,
  Run,
  RunSummary,
  UndoReport,
  UndoRequest,
} from "@qualm/server/shapes";
export {
  type Agent,
  type AgentDefinition,
  type AgentResult,
  defineAgent,
  type Planner,
  type Situation,
} from "./agent.ts";
export { connect } from "./connect.ts";
export { defineTool } from "./define-tool.ts";
export {
  type DeclaredEffect,
  type DefinedTool,
  type Protection,
  type ToolContext,
  type ToolDefinition,
  UntouchedError,
} from "./definition.ts";
export { guardAiSdkTools } from "./frameworks/ai-sdk.ts";
export type { Protections } from "./frameworks/gated.ts";
export { guardLangGraphTools } from "./frameworks/langgraph.ts";
export { guardOpenAiTools } from "./frameworks/openai-agents.ts";
export { QualmError } from "./http.ts";
export type { LocalOptions, Qualm, RemoteOptions, Start, WatchOptions } from "./qualm.ts";
export type { Session, SessionOptions } from "./session.ts";
