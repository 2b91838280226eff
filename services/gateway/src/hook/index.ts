export { serveHook } from "./serve.ts";
