// The tools, resources and prompts that the MCP conformance suite expects of a server: on standard input, or with
// `--http` on a port that it prints.
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as types from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { serveOverHttp } from "./http-front.mjs";

const text = (value) => ({ type: "text", text: value });
const bytes = Buffer.from("bytes").toString("base64");
const image = { type: "image", data: bytes, mimeType: "image/png" };
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } });
const titled = ["a", "b"].map((value) => ({ const: value, title: value.toUpperCase() }));

const forms = {
  test_elicitation: { username: { type: "string" }, email: { type: "string" } },
  test_elicitation_sep1034_defaults: {
    name: { type: "string", default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  },
  test_elicitation_sep1330_enums: {
    untitledSingle: { type: "string", enum: ["a", "b"] },
    titledSingle: { type: "string", oneOf: titled },
    legacyEnum: { type: "string", enum: ["a", "b"], enumNames: ["A", "B"] },
    untitledMulti: { type: "array", items: { type: "string", enum: ["a", "b"] } },
    titledMulti: { type: "array", items: { anyOf: titled } },
  },
};

const notifying = (method, paramsAt) => async (extra) => {
  for (const progress of [0, 50, 100]) {
    await extra.sendNotification({ method, params: paramsAt(progress, extra) });
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return [text("Done.")];
};
const asking = (method, params) => async (extra) => [
  text(JSON.stringify(await extra.sendRequest({ method, params }, types.ResultSchema))),
];

const tools = {
  test_simple_text: () => [text("Text.")],
  test_image_content: () => [image],
  test_audio_content: () => [{ type: "audio", data: bytes, mimeType: "audio/wav" }],
  test_embedded_resource: () => [embedded("test://embedded-resource")],
  test_multiple_content_types: () => [text("Several."), image, embedded("test://mixed-content-resource")],
  test_error_handling: () => Promise.reject(new Error("It fails on purpose.")),
  test_tool_with_logging: notifying("notifications/message", (data) => ({ level: "info", data: `${data}%` })),
  test_tool_with_progress: notifying("notifications/progress", (progress, { _meta }) => ({
    ..._meta,
    progress,
    total: 100,
  })),
  test_sampling: asking("sampling/createMessage", {
    messages: [{ role: "user", content: text("Hi.") }],
    maxTokens: 100,
  }),
};
for (const [name, properties] of Object.entries(forms)) {
  tools[name] = asking("elicitation/create", {
    message: "Fill it in.",
    requestedSchema: { type: "object", properties },
  });
}

const prompts = {
  test_simple_prompt: [undefined, () => [text("A prompt.")]],
  test_prompt_with_arguments: [{ arg1: z.string(), arg2: z.string() }, ({ arg1, arg2 }) => [text(`${arg1} ${arg2}`)]],
  test_prompt_with_embedded_resource: [{ resourceUri: z.string() }, ({ resourceUri }) => [embedded(resourceUri)]],
  test_prompt_with_image: [undefined, () => [image]],
};

function connect(transport) {
  const capabilities = { logging: {}, completions: {}, resources: { subscribe: true } };
  const server = new McpServer({ name: "conformance", version: "1.0.0" }, { capabilities });
  for (const [name, run] of Object.entries(tools)) {
    server.registerTool(name, { description: name }, async (extra) => ({ content: await run(extra) }));
  }
  for (const [name, [argsSchema, contentOf]] of Object.entries(prompts)) {
    server.registerPrompt(name, { description: name, argsSchema }, (args) => ({
      messages: contentOf(args).map((content) => ({ role: "user", content })),
    }));
  }
  const resource = (name, address, body) =>
    server.registerResource(name, address, { description: name }, ({ href }) => ({
      contents: [{ uri: href, mimeType: "text/plain", ...(body ?? { text: href }) }],
    }));
  resource("text", "test://static-text");
  resource("binary", "test://static-binary", { mimeType: "image/png", blob: bytes });
  resource("watched", "test://watched-resource");
  resource("template", new ResourceTemplate("test://template/{id}/data", { list: undefined }));
  server.server.setRequestHandler(types.SubscribeRequestSchema, () => ({}));
  server.server.setRequestHandler(types.UnsubscribeRequestSchema, () => ({}));
  server.server.setRequestHandler(types.CompleteRequestSchema, () => ({ completion: { values: [] } }));
  return server.connect(transport);
}

if (process.argv.includes("--http")) console.log(await serveOverHttp(connect));
else await connect(new StdioServerTransport());
