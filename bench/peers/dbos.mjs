import { DBOS } from "@dbos-inc/dbos-sdk";
import { stepsInRun } from "./rate.mjs";
import { order, report, work } from "./work.mjs";

const workflow = DBOS.registerWorkflow(
  async (pieces, lane) => {
    for (let step = 0; step < stepsInRun; step++) {
      for (const name of pieces) await DBOS.runStep(() => work[name](lane), { name });
    }
  },
  { name: "run" },
);

// A connection for each concurrent run, where the default is 10.
DBOS.setConfig({ name: "bench", systemDatabaseUrl: order.databaseUrl, systemDatabasePoolSize: 36, logLevel: "error" });
await DBOS.launch();
await report(workflow);
