import { join } from "node:path";
import { scratchFolder } from "../../../test/support/scratch.ts";
import { describeLog } from "./testing/contract.ts";
import { describeLocks } from "./testing/locks-contract.ts";

describeLog(async () => ({ path: join(scratchFolder(), "log.db") }));
describeLocks(async () => ({ path: scratchFolder() }));
