import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { Client, Connection } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { serveRounds, setUp, stepsInRun } from "./rounds.mjs";
import { piecesOf, work } from "./work.mjs";

Runtime.install({ logger: new DefaultLogger("ERROR") });
const address = setUp.env.QUALM_TEMPORAL_ADDRESS;
const taskQueue = randomUUID();
const worker = await Worker.create({
  connection: await NativeConnection.connect({ address }),
  taskQueue,
  workflowsPath: fileURLToPath(new URL("./temporal-workflow.mjs", import.meta.url)),
  activities: work,
});
const client = new Client({ connection: await Connection.connect({ address }) });

serveRounds((kind, lane) => {
  const args = [piecesOf[kind], lane, stepsInRun, setUp.localActivities];
  return client.workflow.execute("run", { taskQueue, workflowId: randomUUID(), args });
});
await worker.run();
