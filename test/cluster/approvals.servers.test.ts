import { describeApprovals } from "../scenarios/approvals.ts";
import { cluster } from "../support/cluster.ts";

describeApprovals(cluster);
