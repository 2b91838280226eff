import { join } from "node:path";
import type { JsonObject, Tool } from "@qualm/core";
import { z } from "zod";
import type { Experiment, ExperimentOptions } from "../experiment.ts";
import { pick, seededRandom } from "./random.ts";
import { onStage } from "./stage.ts";

/** Each service, and the one that it can't work without. */
const dependencies: Record<string, string | undefined> = {
  db: undefined,
  api: "db",
  mail: "db",
  web: "api",
  admin: "api",
};
const services = Object.keys(dependencies);
const uriOf = (service: string): string => `service://shop/${service}`;
const resources = Object.entries(dependencies).map(([service, needed]) => ({
  uri: uriOf(service),
  dependsOn: needed ? [uriOf(needed)] : [],
}));
const ticks = 30;
const restartTicks = 2;

/** Simulated services. The database stumbles for one tick and recovers unaided. */
class Shop {
  tick = 0;
  restarts = 0;
  readonly #downUntil = new Map([["db", 1]]);

  readonly restartTool: Tool<{ service: string }> = {
    name: "service.restart",
    description: "Restarts a service.",
    schema: z.strictObject({ service: z.string() }),
    assess: ({ service }) => ({ effects: [{ verb: "control", resource: uriOf(service), recovery: "compensation" }] }),
    run: async ({ service }) => {
      this.restarts++;
      this.#downUntil.set(service, this.tick + 1 + restartTicks);
      return { ok: true, output: null };
    },
  };

  isDown(service: string | undefined): boolean {
    return (
      service !== undefined && (this.tick < (this.#downUntil.get(service) ?? 0) || this.isDown(dependencies[service]))
    );
  }
}

function arm(name: string, enabled: boolean, { seed, directory }: ExperimentOptions): Promise<JsonObject> {
  const shop = new Shop();
  const setting = {
    directory: join(directory, name),
    policy: { resources, breakers: { enabled } },
    tools: [shop.restartTool],
  };
  return onStage(setting, async ({ workspace, play }) => {
    const random = seededRandom(seed);
    const folder = await workspace("shop");
    const watchers = services.map((service) => ({ service, lag: pick([2, 3, 4], random), isWaiting: false }));
    const metrics: string[][] = [];
    for (; shop.tick < ticks; shop.tick++) {
      metrics.push(services.filter((service) => shop.isDown(service)));
      const alarmed = watchers.filter(
        ({ service, lag, isWaiting }) => !isWaiting && metrics[shop.tick - lag]?.includes(service),
      );
      // One by one, so that the seed alone decides who is first.
      for (const watcher of alarmed) {
        const { service } = watcher;
        const { status } = await play(`${service}-watcher`, folder, [{ tool: "service.restart", args: { service } }]);
        watcher.isWaiting = status === "waiting";
      }
    }
    return {
      breakers: name,
      restarts: shop.restarts,
      questions: watchers.filter(({ isWaiting }) => isWaiting).length,
      ticksWithOutage: metrics.filter((down) => down.length > 0).length,
      downAtEnd: metrics.at(-1)?.length,
    };
  });
}

export const cascade: Experiment = {
  description: `One agent watches each of ${services.length} dependent services, and restarts it when a late metric says that it is down.`,
  run: async (options) => ({
    rows: [await arm("on", true, options), await arm("off", false, options)],
    notes: [
      `The database stumbles for one of ${ticks} ticks. A restart takes ${restartTicks}, and takes the service's dependants down too.`,
      "The seed picks each metric's lag. The services are simulated; the gate and the log are real.",
    ],
  }),
};
