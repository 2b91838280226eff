// OPENAI_API_KEY=… node openai-agents.mjs "Delete notes/old.md."
import { Agent, run, setOpenAIAPI, setTracingDisabled, tool } from "@openai/agents";
import { connect, guardOpenAiTools } from "qualm";
import { deleteNote, description, model, prompt, protections, schema } from "./notes.mjs";

// So that OPENAI_BASE_URL can be any compatible server, and nothing goes anywhere else.
setOpenAIAPI("chat_completions");
setTracingDisabled(true);

const tools = [tool({ name: "delete_note", description, parameters: schema, execute: deleteNote })];

const qualm = await connect();
const session = await qualm.session({ name: prompt });
const agent = new Agent({ name: "Janitor", model, tools: guardOpenAiTools(session, tools, protections) });
const { finalOutput } = await run(agent, prompt);
console.log(`${finalOutput}\nTo take it back: qualm undo ${session.run}`);
await qualm.close();
