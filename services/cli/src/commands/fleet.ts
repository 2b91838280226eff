import type { Fleet } from "@qualm/core";
import { applyFleet, type Runtime } from "@qualm/runtime";
import type { Order } from "@qualm/runtime/fleet";
import type { Command } from "commander";
import { type JsonOption, person, withHost, withReadOnlyRuntime, withRuntime } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson, tell } from "../output.ts";
import { fleetLines } from "../render/fleet.ts";
import { badge, line } from "../render/line.ts";

type AgentOptions = JsonOption & { agent?: string };

const orders: [command: string, order: Order, description: string][] = [
  ["pause", "paused", "hold runs after the steps in hand, and skip schedules"],
  ["resume", "resumed", "lift a pause or a stop, and wake the runs that were held"],
  ["stop", "stopped", "cancel and roll back unfinished runs, and any that start later"],
];

export function addFleetCommands(program: Command): void {
  const fleet = program.command("fleet").description("the agents, with their schedules and triggers");

  fleet
    .command("apply")
    .description("make a fleet current")
    .argument("<file>")
    .option("--json", "print the result as JSON")
    .action((file: string, { json }: JsonOption) =>
      withHost(async (runtime, host) => {
        const [{ readFleet }, { reconcile }] = await loadFleetCode();
        const { written, directory } = await readFleet(runtime, file);
        await applyFleet(runtime, written, directory, person());
        await reconcile(runtime, host);
        const { name, agents, schedules, triggers } = runtime.view.governance.fleet as Fleet;
        const names = (items: { name: string }[]): string[] => items.map((item) => item.name);
        const result = { fleet: name, agents: names(agents), schedules: names(schedules), triggers: names(triggers) };
        await (json ? printJson(result) : print(line(`Fleet ${name} is current: ${result.agents.join(", ")}.`)));
        tell(...whatIsNeeded(runtime));
      }),
    );

  withAgentOptions(fleet.command("status", { isDefault: true }))
    .description("each agent's state, runs, feelings, breakers and next firings")
    .action(({ agent, json }: AgentOptions) =>
      withReadOnlyRuntime(async (runtime) => {
        const status = await (await import("@qualm/runtime/fleet")).fleetStatus(runtime, agent);
        await (json ? printJson(status) : print(...fleetLines(status)));
      }),
    );

  for (const [command, order, description] of orders) {
    withAgentOptions(fleet.command(command))
      .description(description)
      .action((options: AgentOptions) => withRuntime((runtime) => giveOrder(runtime, order, options)));
  }
}

function withAgentOptions(command: Command): Command {
  return command.option("--agent <name>", "only this agent").option("--json", "print the result as JSON");
}

function loadFleetCode(): Promise<[typeof import("@qualm/runtime/fleet"), typeof import("@qualm/worker/fleet")]> {
  return Promise.all([import("@qualm/runtime/fleet"), import("@qualm/worker/fleet")]);
}

/** The order is logged before any host is reached, so it holds even while Temporal is down. */
async function giveOrder(runtime: Runtime, order: Order, { agent, json }: AgentOptions): Promise<void> {
  const [{ orderFleet }, { carryOut }] = await loadFleetCode();
  const ids = await orderFleet(runtime, order, { agent, by: person() });
  const { governance } = runtime.view;
  const state = (agent === undefined ? governance.fleetHalt : governance.haltOf([agent])) ?? "active";
  if (!json) print(line(`${agent === undefined ? "The fleet" : `Agent ${agent}`} is ${state}.`));
  const runs = await carryOut(runtime, order, ids);
  if (json) await printJson({ fleet: governance.fleetName, agent, state, runs });
  else print(...runs.map(({ run, status }) => line(`${run} `, badge(status))));
  const isLeftBehind = runs.some(({ status }) => ["running", "waiting", "needs_attention"].includes(status));
  if (order === "stopped" && isLeftBehind) process.exitCode = exitCodes.failed;
}

function whatIsNeeded({ settings, view }: Runtime): string[] {
  const { schedules = [], triggers = [] } = view.governance.fleet ?? {};
  const hasSubjects = triggers.some(({ subject }) => subject);
  return [
    schedules.length > 0 && !settings.temporal && "Schedules fire only while `qualm worker` is running.",
    hasSubjects && !settings.natsUrl && "Subjects are heard only by a `qualm worker` that has QUALM_NATS_URL.",
    triggers.some(({ webhook }) => webhook) &&
      "Webhooks are served by `qualm up`, or by `qualm worker --webhook-port PORT`.",
  ].filter((note) => note !== false);
}
