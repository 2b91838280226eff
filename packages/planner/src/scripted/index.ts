export type { Reply, Script, ScriptedCall, ScriptedRequest } from "./script.ts";
export { type ScriptedModel, startScriptedModel } from "./server.ts";
