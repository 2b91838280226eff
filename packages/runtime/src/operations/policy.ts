import { type Json, type Policy, policySchema, policyStream } from "@qualm/core";
import { catalogueEntrySchema, packNames } from "@qualm/effects";
import { readDocument, readTextFile } from "@qualm/planner";
import { z } from "zod";
import type { Runtime } from "../runtime.ts";

/** Reads a policy file, checking its catalogue entries and packs too. */
export async function readPolicy(file: string): Promise<{ policy: Policy; written: Json }> {
  const schema = policySchema.extend({
    commands: z.array(catalogueEntrySchema).optional(),
    packs: z.array(z.enum(packNames)).optional(),
  });
  const { written } = readDocument(await readTextFile(file), file, schema);
  return { policy: policySchema.parse(written), written };
}

/** Makes a policy current, for every process and without a restart. Returns its version. */
export async function applyPolicy(runtime: Runtime, written: Json, by: string): Promise<number> {
  policySchema.parse(written);
  await runtime.publish(policyStream, { type: "policy.applied", data: { written, by } });
  return runtime.view.governance.policyVersion;
}
