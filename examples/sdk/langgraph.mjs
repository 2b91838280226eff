// OPENAI_API_KEY=… node langgraph.mjs "Delete notes/old.md."
import { tool } from "@langchain/core/tools";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { connect, guardLangGraphTools } from "qualm";
import { deleteNote, description, model, prompt, protections, schema } from "./notes.mjs";

const tools = [tool(deleteNote, { name: "delete_note", description, schema })];
const chat = new ChatOpenAI({ model }).bindTools(tools);

const qualm = await connect();
const session = await qualm.session({ name: prompt });
const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", async ({ messages }) => ({ messages: [await chat.invoke(messages)] }))
  .addNode("tools", new ToolNode(guardLangGraphTools(session, tools, protections)))
  .addEdge(START, "model")
  .addConditionalEdges("model", toolsCondition)
  .addEdge("tools", "model")
  .compile();
const { messages } = await graph.invoke({ messages: [{ role: "user", content: prompt }] });
console.log(`${messages.at(-1).text}\nTo take it back: qualm undo ${session.run}`);
await qualm.close();
