import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError, messageOf } from "@qualm/core";
import { z } from "zod";

export const manifestName = "backup.json";
export const logName = "log.db";
export const captureKeyName = "capture-key";
export const objectName = /^[\da-f]{64}$/;

/** Written last, so a folder without it is no backup. Each file stands with its SHA-256. */
const manifestSchema = z.object({
  format: z.literal(1, "it has another format, which may need a later version of Qualm"),
  at: z.string(),
  logId: z.string().regex(/^\w+$/),
  /** Something that only the log's key decrypts. Left out if the log has never had one. */
  keyProof: z.string().optional(),
  log: z.string(),
  captureKey: z.string().optional(),
  captures: z.record(z.string().regex(objectName), z.string()),
});
export type Manifest = z.infer<typeof manifestSchema>;

export async function readManifest(folder: string): Promise<Manifest> {
  try {
    return manifestSchema.parse(JSON.parse(await readFile(join(folder, manifestName), "utf8")));
  } catch (error) {
    const reason = error instanceof z.ZodError ? error.issues[0]?.message : messageOf(error);
    throw new InputError(`${folder} is not a finished backup: ${reason}`);
  }
}
