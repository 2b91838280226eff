export { sessionIdOf } from "./answer.ts";
export { argumentsFor, type HookOptions } from "./options.ts";
export { serveHook } from "./serve.ts";
