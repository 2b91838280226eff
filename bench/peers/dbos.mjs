import { DBOS } from "@dbos-inc/dbos-sdk";
import { serveRounds, setUp, stepsInRun } from "./rounds.mjs";
import { piecesOf, work } from "./work.mjs";

const workflow = DBOS.registerWorkflow(
  async (pieces, lane) => {
    for (let step = 0; step < stepsInRun; step++) {
      for (const name of pieces) await DBOS.runStep(() => work[name](lane), { name });
    }
  },
  { name: "run" },
);

// A connection for each concurrent run, where the default is 10.
DBOS.setConfig({
  name: "bench",
  systemDatabaseUrl: setUp.env.QUALM_DATABASE_URL,
  systemDatabasePoolSize: 36,
  logLevel: "error",
});
await DBOS.launch();
serveRounds((kind, lane) => workflow(piecesOf[kind], lane));
