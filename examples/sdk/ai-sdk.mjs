// OPENAI_API_KEY=… node ai-sdk.mjs "Delete notes/old.md."
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs, tool } from "ai";
import { connect, guardAiSdkTools } from "qualm";
import { deleteNote, description, model, prompt, protections, schema } from "./notes.mjs";

const { OPENAI_BASE_URL: baseURL = "https://api.openai.com/v1", OPENAI_API_KEY: apiKey } = process.env;
const tools = { delete_note: tool({ description, inputSchema: schema, execute: deleteNote }) };

const qualm = await connect();
const session = await qualm.session({ name: prompt });
const { text } = await generateText({
  model: createOpenAICompatible({ name: "openai", baseURL, apiKey })(model),
  tools: guardAiSdkTools(session, tools, protections),
  stopWhen: stepCountIs(10),
  prompt,
});
console.log(`${text}\nTo take it back: qualm undo ${session.run}`);
await qualm.close();
