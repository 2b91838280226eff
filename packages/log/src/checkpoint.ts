import { InputError, upkeepStream } from "@qualm/core";
import { z } from "zod";
import type { Verification } from "./chain-check.ts";
import type { EventLog } from "./event-log.ts";
import { checkLog } from "./verify.ts";

const checkpointSchema = z.strictObject({
  at: z.string(),
  /** Each stream, with its length and its last hash. */
  heads: z.array(z.tuple([z.string(), z.int(), z.string()])),
  signer: z.string(),
  signature: z.string(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

export function parseCheckpoint(text: string, file: string): Checkpoint {
  try {
    return checkpointSchema.parse(JSON.parse(text.trim()));
  } catch {
    throw new InputError(`${file} is not a checkpoint. \`qualm checkpoint\` prints one.`);
  }
}

/** Signs the head of every stream, but only of a log that is whole and that continues the previous checkpoint. */
export async function takeCheckpoint(
  log: EventLog,
  by: string,
  previous?: Checkpoint,
): Promise<{ verification: Verification; checkpoint?: Checkpoint }> {
  const at = new Date().toISOString();
  const check = await checkLog(log, { checkpoint: previous });
  const verification = check.result();
  if (!verification.ok) return { verification };
  const heads = [...check.heads].map(([stream, { version, hash }]): Checkpoint["heads"][number] => [
    stream,
    version,
    hash,
  ]);
  const checkpoint = log.vault.sign({ at, heads });
  const { signer, signature } = checkpoint;
  const data = { by, events: verification.events, signer, signature };
  await log.appendAtEnd(upkeepStream, { type: "log.checkpointed", data });
  return { verification, checkpoint };
}
