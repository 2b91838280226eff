export { sessionIdOf } from "./answer.ts";
export { serveHook } from "./serve.ts";
