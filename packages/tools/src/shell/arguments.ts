import { dirname, join, resolve } from "node:path";
import type { Place } from "@qualm/core";
import { z } from "zod";
import { statOf } from "../capture/entry.ts";
import { resolveLinks } from "../capture/names.ts";
import type { Command } from "../confinement/execute.ts";
import { pathSchema, textSchema } from "../fs/paths.ts";

export const shellSchema = z.strictObject({
  command: textSchema.min(1).describe("A bash script. Whatever it leaves running in the background ends with it."),
  cwd: pathSchema.optional().describe("The folder to run in, relative to the workspace. Default: the workspace."),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/, "is not a variable name"), textSchema)
    .optional()
    .describe(
      'Further variables. Pass values here and use them as "$NAME", rather than pasting them into the command.',
    ),
  stdin: z.string().optional().describe("Standard input. Default: none."),
  network: z
    .boolean()
    .optional()
    .describe(
      "Scripts and programs reach only a private loopback. Set this if one needs the network; a person is asked.",
    ),
  writes: z
    .array(pathSchema)
    .max(100)
    .optional()
    .describe(
      "Scripts and programs write only in the workspace and temp folders. List other paths; a person is asked.",
    ),
});
export type ShellArgs = z.infer<typeof shellSchema>;

export function cwdOf({ cwd }: ShellArgs, { workspace }: Place): string {
  return cwd === undefined ? workspace : resolveLinks(resolve(workspace, cwd));
}

/** Whether git, looking upwards from this folder, would find a repository before the edge of the file system. */
function hasRepositoryAbove(folder: string): boolean {
  const parent = dirname(folder);
  if (parent === folder || statOf(parent)?.dev !== statOf(folder)?.dev) return false;
  return statOf(join(parent, ".git")) !== undefined || hasRepositoryAbove(parent);
}

export function commandOf(args: ShellArgs, place: Place): Command {
  const env = {
    // Otherwise `git status` rewrites the index, and a read becomes a change.
    GIT_OPTIONAL_LOCKS: "0",
    // On a layer the workspace is a file system of its own, at whose edge git would stop looking.
    ...(hasRepositoryAbove(place.workspace) && { GIT_DISCOVERY_ACROSS_FILESYSTEM: "1" }),
    ...place.env,
    ...args.env,
  };
  return { text: args.command, cwd: cwdOf(args, place), env, stdin: args.stdin };
}
