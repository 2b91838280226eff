import { detectResources, envDetector, type Resource, resourceFromAttributes } from "@opentelemetry/resources";

/** OpenTelemetry's names for GenAI are still changing, so they stand here alone. */
export const attribute = {
  operation: "gen_ai.operation.name",
  agent: "gen_ai.agent.name",
  tool: "gen_ai.tool.name",
  call: "gen_ai.tool.call.id",
  model: "gen_ai.request.model",
  run: "qualm.run",
  part: "qualm.step.part",
  status: "qualm.status",
  verdict: "qualm.verdict",
  cost: "qualm.cost",
  tokens: "qualm.tokens",
} as const;

export const operation = { run: "invoke_agent", tool: "execute_tool", turn: "chat", check: "check" } as const;

/** How long a command's exit may wait for a collector. */
export const exportTimeoutMs = 3000;

export function serviceResource(): Resource {
  return resourceFromAttributes({ "service.name": "qualm" }).merge(detectResources({ detectors: [envDetector] }));
}
