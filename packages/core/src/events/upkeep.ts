import { z } from "zod";

/** Holds the checkpoints that were taken, and the record of each stream that retention dropped. */
export const upkeepStream = "upkeep";

/** Apart from the stream itself, whose last event must stay its last. */
export function erasureStream(stream: string): string {
  return `erasures/${stream}`;
}

const signed = z.object({ by: z.string(), signer: z.string(), signature: z.string() });

export const upkeepEvents = {
  /** `digest` covers what is left of each event. */
  "log.erased": signed.extend({
    stream: z.string(),
    reason: z.string(),
    events: z.array(z.object({ version: z.int(), digest: z.string() })),
  }),
  "log.pruned": signed.extend({
    heads: z.array(z.object({ stream: z.string(), version: z.int(), hash: z.string() })),
  }),
  "log.checkpointed": signed.extend({ events: z.int() }),
};
