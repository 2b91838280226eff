import { z } from "zod";

export const fileSettingsSchema = z.strictObject({
  /** Folders besides the workspace where changes are captured. */
  writable: z.array(z.string().startsWith("/", "expected an absolute path")).default([]),
  /** Paths or globs, absolute or relative to the workspace, that need no capture. */
  expendable: z.array(z.string()).default([]),
  quotaMegabytes: z.number().positive().default(10_240),
  keepDays: z.number().min(0).default(30),
});
export type FileSettings = z.infer<typeof fileSettingsSchema>;
