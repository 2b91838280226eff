import { type Action, InputError, type Place } from "@qualm/core";
import { previewWrite } from "./fs/preview.ts";
import { writeTool } from "./fs/write.ts";
import { rehearse } from "./shell/rehearse.ts";
import { shellTool } from "./shell/tool.ts";
import { sqlTool } from "./sql/index.ts";
import { previewSql } from "./sql/preview.ts";

export interface Preview {
  /** Files or rows, as a unified diff. */
  diff: string;
  /** Why the diff may be short of what the real action would do. */
  caveat?: string;
}

export const previewedTools: readonly string[] = [writeTool.name, sqlTool.name, shellTool.name];

const longestMs = 20_000;

/** What an action would change. Nothing is kept. */
export async function previewAction({ tool, args }: Action, place: Place): Promise<Preview> {
  const signal = AbortSignal.timeout(longestMs);
  if (tool === writeTool.name) return { diff: await previewWrite(writeTool.schema.parse(args), place) };
  if (tool === sqlTool.name) return { diff: await previewSql(sqlTool.schema.parse(args), place, signal) };
  if (tool !== shellTool.name) throw new InputError(`A call of ${tool} can't be tried out.`);

  const { diff, exitCode } = await rehearse(shellTool.schema.parse(args), place, signal);
  const ending = exitCode === 0 ? "" : ` It failed there (exit code ${exitCode}), so it may have stopped early.`;
  return { diff, caveat: `The trial had no network and could change only a copy of the workspace.${ending}` };
}
