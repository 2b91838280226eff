import type { ToolSpec } from "@qualm/core";
import { checkPlan, readPlan } from "@qualm/planner";
import { z } from "zod";
import { type Figure, percentile, timeEach } from "./figure.ts";

const tools: ToolSpec[] = [
  { name: "fs.write", description: "", schema: z.strictObject({ path: z.string(), content: z.string() }) },
];

/** How long a plan takes to read and check, as YAML, as JSON and as a value. */
export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [length, times] of [
    [20, 200],
    [20_000, 5],
  ] as const) {
    const steps = Array.from({ length }, (_, index) => ({
      tool: "fs.write",
      args: { path: `out/${index}.txt`, content: `line ${index}` },
    }));
    const json = JSON.stringify({ steps }, null, 2);
    const items = steps.map(
      ({ tool, args }) => `- tool: ${tool}\n  args: { path: ${args.path}, content: ${args.content} }`,
    );
    const yaml = `steps:\n${items.join("\n")}`;
    const ways = {
      yaml: () => readPlan(yaml, "plan.yaml", tools),
      json: () => readPlan(json, "plan.json", tools),
      value: () => checkPlan({ steps }, tools),
    };
    for (const [way, read] of Object.entries(ways)) {
      figures.push({ case: `plan-${length}-${way}`, value: percentile(await timeEach(times, read), 0.5), unit: "ms" });
    }
  }
  return figures;
}
