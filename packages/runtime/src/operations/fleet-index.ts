// An entry point of its own, so that commands which don't manage the fleet don't load it.
export { readFleet } from "./fleet-file.ts";
export { type Order, orderFleet } from "./fleet-orders.ts";
export { type AgentStatus, type FleetStatus, fleetStatus } from "./fleet-status.ts";
export {
  type Delivery,
  deliver,
  type Firing,
  fireSchedule,
  mostLateMs,
  mostPayloadBytes,
  withFleetLock,
} from "./fleet-tasks.ts";
export { knownTimeZone, nextFiring } from "./fleet-timing.ts";
