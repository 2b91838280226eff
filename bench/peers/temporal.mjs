import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { Client, Connection } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { stepsInRun } from "./rate.mjs";
import { order, report, work } from "./work.mjs";

Runtime.install({ logger: new DefaultLogger("ERROR") });
const address = order.temporalAddress;
const taskQueue = randomUUID();
const worker = await Worker.create({
  connection: await NativeConnection.connect({ address }),
  taskQueue,
  workflowsPath: fileURLToPath(new URL("./temporal-workflow.mjs", import.meta.url)),
  activities: work,
});
const client = new Client({ connection: await Connection.connect({ address }) });
const isLocal = order.peer === "temporal-local";

await worker.runUntil(
  report((pieces, lane) =>
    client.workflow.execute("run", { taskQueue, workflowId: randomUUID(), args: [pieces, lane, stepsInRun, isLocal] }),
  ),
);
