import { describeRollback } from "../scenarios/rollback.ts";
import { cluster } from "../support/cluster.ts";

describeRollback(cluster);
