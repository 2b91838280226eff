export { type AgentTools, connectAgentTools } from "./agent-tools.ts";
export { type GatewayOptions, serveGateway } from "./gateway.ts";
