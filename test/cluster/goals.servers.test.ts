import { describeGoals } from "../scenarios/goals.ts";
import { cluster } from "../support/cluster.ts";

describeGoals(cluster);
