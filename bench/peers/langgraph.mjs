import { randomUUID } from "node:crypto";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { serveRounds, setUp, stepsInRun } from "./rounds.mjs";
import { piecesOf, work } from "./work.mjs";

const checkpointer = PostgresSaver.fromConnString(setUp.env.QUALM_DATABASE_URL);
await checkpointer.setup();

const graph = new StateGraph(Annotation.Root({ pieces: Annotation(), lane: Annotation(), done: Annotation() }))
  .addNode("work", async ({ pieces, lane, done }) => {
    await work[pieces[done % pieces.length]](lane);
    return { done: done + 1 };
  })
  .addEdge(START, "work")
  .addConditionalEdges("work", ({ pieces, done }) => (done < stepsInRun * pieces.length ? "work" : END))
  .compile({ checkpointer });

// With "sync", each step is saved before the next begins, as in the other engines.
serveRounds((kind, lane) =>
  graph.invoke(
    { pieces: piecesOf[kind], lane, done: 0 },
    { configurable: { thread_id: randomUUID() }, durability: "sync", recursionLimit: 100 },
  ),
);
