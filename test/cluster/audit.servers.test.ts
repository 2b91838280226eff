import { describeAudit } from "../scenarios/audit.ts";
import { cluster } from "../support/cluster.ts";

describeAudit(cluster);
