import { describeCrashes } from "../scenarios/crashes.ts";
import { cluster } from "../support/cluster.ts";

describeCrashes(cluster, [
  [3, 0],
  [12, 15],
]);
