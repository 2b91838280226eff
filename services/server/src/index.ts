export { createApi } from "./api.ts";
export { routes } from "./routes/index.ts";
export { type RunningServer, type ServerOptions, servicesFor, startServer } from "./server.ts";
