import { describeTrust } from "../scenarios/trust.ts";
import { cluster } from "../support/cluster.ts";

describeTrust(cluster);
