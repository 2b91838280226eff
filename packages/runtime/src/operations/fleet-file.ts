import { dirname, resolve } from "node:path";
import {
  type Agent,
  fleetSchema,
  type JsonObject,
  listOfNamed,
  scheduleSchema,
  triggerSchema,
  triggerStepId,
} from "@qualm/core";
import { planSchema, readDocument, readTextFile, stepsSchema } from "@qualm/planner";
import { z } from "zod";
import type { Runtime } from "../runtime.ts";
import { fleetFaults, forbiddenSteps } from "./fleet-faults.ts";

const givenTo = { schedules: [], triggers: [triggerStepId] };

/**
 * Reads a fleet file for `applyFleet`, and checks all that can be checked before a run starts. Plan files are read in,
 * so that editing one later, which an agent might do, changes nothing.
 */
export async function readFleet(runtime: Runtime, file: string): Promise<{ written: JsonObject; directory: string }> {
  const directory = dirname(resolve(file));
  const tools = [...runtime.tools.values()];
  const plan = z.string().min(1).optional();
  const steps = (given: string[]) => stepsSchema(tools, given).optional();
  const schema = fleetSchema
    .extend({
      schedules: listOfNamed(scheduleSchema.extend({ plan, steps: steps(givenTo.schedules) })).default([]),
      triggers: listOfNamed(triggerSchema.extend({ plan, steps: steps(givenTo.triggers) })).default([]),
    })
    .transform((fleet, context) => {
      for (const [path, message] of fleetFaults(runtime, fleet, directory))
        context.addIssue({ code: "custom", path, message });
      return fleet;
    });
  const document = readDocument(await readTextFile(file), file, schema);

  const written = document.written as JsonObject;
  for (const kind of ["schedules", "triggers"] as const) {
    const tasks = (written[kind] ?? []) as JsonObject[];
    for (const [index, { plan: planFile, ...task }] of tasks.entries()) {
      const agent = document.value.agents.find(({ name }) => name === task.agent);
      if (typeof planFile !== "string" || !agent) continue;
      tasks[index] = { ...(await readPlanFor(runtime, agent, resolve(directory, planFile), givenTo[kind])), ...task };
    }
  }
  return { written, directory };
}

async function readPlanFor({ tools }: Runtime, agent: Agent, file: string, given: string[]): Promise<JsonObject> {
  const schema = planSchema([...tools.values()], given).transform((plan, context) => {
    if ((plan.agent ?? agent.name) !== agent.name)
      context.addIssue({ code: "custom", path: ["agent"], message: `the fleet gives this plan to ${agent.name}` });
    for (const [path, message] of forbiddenSteps(plan.steps, agent))
      context.addIssue({ code: "custom", path, message });
  });
  const { steps, workspace } = readDocument(await readTextFile(file), file, schema).written as JsonObject;
  return { steps, workspace };
}
