import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { actionSchema, InputError, messageOf } from "@qualm/core";
import { applyPolicy, effectsInHistory, type Runtime, readPolicy } from "@qualm/runtime";
import { z } from "zod";
import { linesOf } from "../arguments.ts";
import { withRuntime } from "../connect.ts";
import { printJson } from "../output.ts";

const deepestNesting = 100;
const flag = z.boolean("expected true or false").nullish();
const lineSchema = z.object(
  {
    approver: z.union([z.string().min(1), z.number().transform(String)], "expected a name"),
    goal: z.string("expected text").nullish(),
    tool: z.string("expected a tool's name"),
    args: actionSchema.shape.args.refine(
      (args) => isShallow(args, deepestNesting),
      `nested over ${deepestNesting} deep`,
    ),
    approved: flag,
    demonstration: flag,
  },
  "expected an object with approver, tool and args",
);

/** Prints a prediction for each line. Actions are priced in an empty folder, so the user's state plays no part. */
export async function evaluateHistory(file: string, policyFile: string | undefined): Promise<void> {
  const written = policyFile === undefined ? undefined : (await readPolicy(policyFile)).written;
  const workspace = await realpath(await mkdtemp(join(tmpdir(), "qualm-eval-")));
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, QUALM_HOME: `${workspace}-state` };
  const play = async (runtime: Runtime): Promise<void> => {
    if (written !== undefined) await applyPolicy(runtime, written, "eval");
    await playLines(runtime, file, workspace);
  };
  await withRuntime(play, { env, readOnly: true }).finally(() => rm(workspace, { recursive: true, force: true }));
}

async function playLines(runtime: Runtime, file: string, workspace: string): Promise<void> {
  const { HistoryPlayer } = await import("@qualm/trust");
  const player = new HistoryPlayer(runtime.view.governance.policy());
  let lineNumber = 0;
  for await (const text of linesOf(file)) {
    lineNumber++;
    if (text.trim() === "") continue;
    const { approver, goal, approved, demonstration, ...action } = parseLine(text, `${file}, line ${lineNumber}`);
    const prediction = player.play({
      approver,
      goal: goal ?? undefined,
      action,
      effects: await effectsInHistory(runtime, action, workspace),
      workspace,
      approved: approved ?? undefined,
      demonstration: demonstration ?? false,
    });
    if (!(await printJson(prediction))) return;
  }
}

function parseLine(text: string, where: string): z.infer<typeof lineSchema> {
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch (error) {
    throw new InputError(`${where}: expected one JSON object a line, in UTF-8. ${messageOf(error)}`);
  }
  const { data, error } = lineSchema.safeParse(value);
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new InputError(`${where}: ${faults.join("; ")}`);
}

function isShallow(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((item) => isShallow(item, levels - 1));
}
