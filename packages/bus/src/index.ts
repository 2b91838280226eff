import type { Bus } from "./bus.ts";
import type { NatsBusOptions } from "./nats-bus.ts";
import { openTail } from "./tail.ts";

export type { Bus } from "./bus.ts";
export type { NatsAccess } from "./connect.ts";
export { outboxCursor, publishedTypes } from "./subjects.ts";

export async function openBus({ url, ...options }: Omit<NatsBusOptions, "url"> & { url?: string }): Promise<Bus> {
  return url ? (await import("./nats-bus.ts")).openNatsBus({ url, ...options }) : openTail(options.ring);
}
