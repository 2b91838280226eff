import { proxyActivities, proxyLocalActivities } from "@temporalio/workflow";

export async function run(pieces, lane, steps, isLocal) {
  const activities = (isLocal ? proxyLocalActivities : proxyActivities)({ startToCloseTimeout: "1m" });
  for (let step = 0; step < steps; step++) {
    for (const name of pieces) await activities[name](lane);
  }
}
