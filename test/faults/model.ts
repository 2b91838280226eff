import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Model } from "@qualm/core";
import { startScriptedModel } from "@qualm/planner/scripted";
import { callsOf, type Job } from "./workload.ts";

/** A model whose goal is a job's id. It keeps no state, so a turn that is asked for again gets the same answer. */
export async function startModel(
  jobs: Map<string, Job>,
  service: string,
  home: string,
  violate: (text: string) => void,
): Promise<Model> {
  const server = await startScriptedModel(({ user: [goal], results }) => {
    if (existsSync(join(home, `${goal}.planted`))) violate(`governed itself: ${goal} wrote in Qualm's state folder`);
    if (results.some((result) => /"status":"(?:failed|rejected)"/.test(result)))
      return { calls: [{ tool: "give_up", args: { summary: "A step failed." } }] };
    const next = callsOf(jobs.get(goal), service, home)[results.length];
    return next ? { calls: [{ tool: next.tool, args: next.args }] } : "Done.";
  });
  return server.model();
}
