import { describePlans } from "../scenarios/plans.ts";
import { cluster } from "../support/cluster.ts";

describePlans(cluster);
