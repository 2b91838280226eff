import { fleetSchema, fleetStream, type Json } from "@qualm/core";
import type { Runtime } from "../runtime.ts";

/** Makes a fleet current. Its agents' workspaces are relative to `directory`. */
export async function applyFleet(runtime: Runtime, written: Json, directory: string, by: string): Promise<void> {
  fleetSchema.parse(written);
  await runtime.publish(fleetStream, { type: "fleet.applied", data: { written, directory, by } });
}
