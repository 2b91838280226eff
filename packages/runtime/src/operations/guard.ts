import { isDeepStrictEqual } from "node:util";
import { fleetStream } from "@qualm/core";
import type { Runtime } from "../runtime.ts";

/** Puts files or servers out of the reach of every process's steps, in place of what `owner` guarded before. */
export async function guard(runtime: Runtime, owner: string, guarded: string[]): Promise<void> {
  if (isDeepStrictEqual(runtime.view.governance.guards.get(owner) ?? [], guarded)) return;
  await runtime.publish(fleetStream, { type: "fleet.guarded", data: { owner, guarded } });
}
