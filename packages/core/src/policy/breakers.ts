import { z } from "zod";
import { durationSchema } from "../duration.ts";

export const breakerScopes = ["agent", "tool", "resource", "fleet"] as const;
export type BreakerScope = (typeof breakerScopes)[number];

/** What opens a breaker. All but `alert` are counted from the log. */
export const breakerSignals = ["errors", "burst", "repairs", "loop", "doubt", "budget", "alert"] as const;
export type BreakerSignal = (typeof breakerSignals)[number];

/** The count within the window that opens the breaker of each scope, or `false` for never. */
type Limits<Window> = Record<BreakerScope, number | false> & { within: Window };

// The counted events are kept until they leave the window, so a limit is also a bound on memory.
const limitSchema = z.union([z.int().min(1).max(2000), z.literal(false)], "expected a count from 1 to 2000, or false");

type LimitsSchema = z.ZodPrefault<z.ZodType<Limits<number>, Partial<Limits<string>>>>;

function limitsSchema({ within, agent, tool, resource, fleet }: Limits<string>): LimitsSchema {
  return z
    .strictObject({
      within: durationSchema.prefault(within),
      agent: limitSchema.default(agent),
      tool: limitSchema.default(tool),
      resource: limitSchema.default(resource),
      fleet: limitSchema.default(fleet),
    })
    .prefault({});
}

export const breakerSettingsSchema = z.strictObject({
  /** False switches off the counted signals and the rate limit. An outside alert still holds. */
  enabled: z.boolean().default(true),
  /** How long a breaker stays open before a probe may try. It doubles each time that a probe fails. */
  coolDown: durationSchema.prefault("10m"),
  /** Failed changes, less those that succeeded since. */
  errors: limitsSchema({ within: "5m", agent: 12, tool: 15, resource: 6, fleet: 30 }),
  /** Changes that no capture covers. */
  burst: limitsSchema({ within: "10m", agent: 300, tool: 900, resource: 600, fleet: 1500 }),
  /** Restarts and other `control` effects. Resources joined by `dependsOn` count as one. */
  repairs: limitsSchema({ within: "10m", agent: 20, tool: 30, resource: 2, fleet: 30 }),
  /** The same change failing again, with no success in between. */
  loop: limitsSchema({ within: "10m", agent: 8, tool: 12, resource: 8, fleet: 24 }),
  /** Changes proposed with less confidence than `gate.confidenceFloor`. */
  doubt: limitsSchema({ within: "10m", agent: 5, tool: 15, resource: 10, fleet: 30 }),
  /** Runs that spent their budget. */
  budget: limitsSchema({ within: "1h", agent: 5, tool: false, resource: false, fleet: 15 }),
  /** The pace of one agent's unattended changes that no capture covers. Past it they wait. */
  rate: z.strictObject({ changes: z.int().positive().default(60), per: durationSchema.prefault("1m") }).prefault({}),
});
