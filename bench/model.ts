// The scripted model of the `llm` cases. It has a process of its own, so that its work slows no contestant's.
import { startScriptedModel } from "@qualm/planner/scripted";

const [tool = "", stepsInRun] = process.argv.slice(2);
// Each call differs, or the run would be stopped as a loop.
const server = await startScriptedModel(({ user: [goal = ""], results }) =>
  results.length < Number(stepsInRun)
    ? { calls: [{ tool, args: { path: `${results.length}-${/\d+\.txt/.exec(goal)?.[0]}` } }] }
    : "Done.",
);
process.once("disconnect", server.close).send?.(server.model());
