import { z } from "zod";

export const fileSettingsSchema = z.strictObject({
  /** Folders besides the workspace where changes are captured. */
  writable: z.array(z.string().startsWith("/", "expected an absolute path")).default([]),
  /** Paths or globs, absolute or relative to the workspace, that need no capture. */
  expendable: z.array(z.string().min(1)).default([]),
  quotaMegabytes: z.number().positive().default(10_240),
  keepDays: z.number().min(0).default(30),
  /** Off, shell steps run with the user's own access, so code that can't be read is put to a person. */
  confinement: z.boolean().default(true),
  /** Off, a shell step acts on the real files, and all that it might change is captured beforehand. */
  overlay: z.boolean().default(true),
});
export type FileSettings = z.infer<typeof fileSettingsSchema>;
