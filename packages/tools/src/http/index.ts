import type { Tool } from "@qualm/core";
import { assess } from "./assess.ts";
import { type HttpArgs, httpArgsSchema } from "./request.ts";
import { run } from "./run.ts";

export const httpTool: Tool<HttpArgs> = {
  name: "http",
  description:
    "Sends one HTTP request and returns {status, headers, body, json}. A status outside 200–299 is a failure.",
  schema: httpArgsSchema,
  assess,
  run,
};
