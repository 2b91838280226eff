import { describeReplay } from "../scenarios/replay.ts";
import { freshDatabase } from "../support/servers.ts";

describeReplay(async () => ({ QUALM_DATABASE_URL: await freshDatabase() }));
