import { serveHook } from "@qualm/gateway/hook";

void serveHook(process.argv.slice(3));
