import { describeOrchestration } from "../scenarios/orchestration.ts";
import { cluster } from "../support/cluster.ts";

describeOrchestration(cluster);
