import { fleetSchema, fleetStream, type Json } from "@qualm/core";
import type { Runtime } from "../runtime.ts";

/** Makes a fleet current. Its workspaces are relative to `directory`, on this machine unless an agent names a host. */
export async function applyFleet(runtime: Runtime, written: Json, directory: string, by: string): Promise<void> {
  fleetSchema.parse(written);
  const { host } = runtime.settings;
  await runtime.publish(fleetStream, { type: "fleet.applied", data: { written, directory, host, by } });
}
