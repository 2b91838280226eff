import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { JsonObject, Tool } from "@qualm/core";
import { checkPlan } from "@qualm/planner";
import {
  type Answer,
  answerApproval,
  applyPolicy,
  EmbeddedHost,
  openRuntime,
  type RunReport,
  type Runtime,
  reportOf,
  startRun,
} from "@qualm/runtime";

/** The real runtime, with a state folder of its own. */
export interface Stage {
  runtime: Runtime;
  /** Makes a workspace with these files, and returns its path. */
  workspace(name: string, files?: Record<string, string>): Promise<string>;
  /** Runs a plan until it ends or waits for a person. Spot checks are drawn from `id`, which is otherwise random. */
  play(agent: string, workspace: string, steps: JsonObject[], id?: string): Promise<RunReport>;
  /** Answers a question, and runs on in the same way. */
  answer(approval: string, answer: Answer): Promise<RunReport>;
}

export interface Setting {
  directory: string;
  policy: JsonObject;
  /** They stand in for services. */
  tools?: Tool[];
}

export async function onStage<Result>(
  { directory, policy, tools }: Setting,
  work: (stage: Stage) => Promise<Result>,
): Promise<Result> {
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, QUALM_HOME: join(directory, "home") };
  const runtime = await openRuntime({ env, tools });
  const host = new EmbeddedHost(runtime);
  try {
    await applyPolicy(runtime, policy, "lab");
    return await work({
      runtime,
      async workspace(name, files = {}) {
        const root = join(directory, "workspaces", name);
        await mkdir(root, { recursive: true });
        for (const [path, content] of Object.entries(files)) {
          await mkdir(dirname(join(root, path)), { recursive: true });
          await writeFile(join(root, path), content);
        }
        return root;
      },
      async play(agent, folder, steps, id) {
        const run = await startRun(runtime, {
          ...checkPlan({ agent, steps }, [...runtime.tools.values()]),
          folder,
          id,
        });
        await host.settle(run);
        return reportOf(runtime.log, run);
      },
      async answer(approval, answer) {
        const run = await answerApproval(runtime, approval, answer);
        await host.settle(run);
        return reportOf(runtime.log, run);
      },
    });
  } finally {
    await host.close();
    await runtime.close();
  }
}

export function countOf(reports: readonly RunReport[], status: RunReport["status"]): number {
  return reports.filter((report) => report.status === status).length;
}
