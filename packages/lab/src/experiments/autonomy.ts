import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "@qualm/core";
import type { RunReport } from "@qualm/runtime";
import asciichart from "asciichart";
import type { Experiment, ExperimentOptions } from "../experiment.ts";
import { blunderRate, type Round, roundOf, Warehouse } from "./autonomy-task.ts";
import { seededRandom } from "./random.ts";
import { onStage, type Stage } from "./stage.ts";

const rounds = 50;
const lateRounds = 30;
const smoothing = 5;

const arms = {
  "earned trust": { learns: true, reviews: true },
  "approve everything by hand": { learns: false, reviews: true },
  "approve nothing by hand": { learns: false, reviews: false },
};
type Arm = keyof typeof arms;

interface Outcome {
  decisions: number;
  questions: number;
  succeeded: boolean;
}

async function playRound(
  stage: Stage,
  folder: string,
  round: Round,
  reviews: boolean,
): Promise<Omit<Outcome, "succeeded">> {
  const outcome = { decisions: 0, questions: 0 };
  for (const [attempt, plan] of [round.plan, round.corrected].entries()) {
    let report: RunReport = await stage.play("analyst", folder, plan, `${round.id}x${attempt}`);
    for (let asked = 0; report.approval && asked < plan.length; asked++) {
      const args = report.steps.find(({ status }) => status === "waiting")?.args;
      const approved = !reviews || !isDeepStrictEqual(args, round.blunder);
      outcome.questions += Number(reviews);
      report = await stage.answer(report.approval, { approved, by: "overseer" });
    }
    outcome.decisions += report.steps.filter(({ verdict }) => verdict).length;
    if (report.status === "completed") break;
  }
  return outcome;
}

function playArm(name: Arm, { seed, directory }: ExperimentOptions): Promise<Outcome[]> {
  const { learns, reviews } = arms[name];
  const warehouse = new Warehouse();
  // Weeks of work pass in seconds, so what counts or waits by the clock is off.
  const policy = { trust: { enabled: learns, vetoWindow: "0s" }, breakers: { enabled: false } };
  return onStage({ directory: join(directory, name), policy, tools: warehouse.tools }, async (stage) => {
    const [random, folder] = [seededRandom(seed), await stage.workspace("analysis")];
    const outcomes: Outcome[] = [];
    for (let number = 0; number < rounds; number++) {
      const round = roundOf(number, random);
      outcomes.push({ ...(await playRound(stage, folder, round, reviews)), succeeded: warehouse.settle(round) });
    }
    return outcomes;
  });
}

function askedPercent(outcomes: readonly Outcome[]): number {
  const sum = (name: "questions" | "decisions"): number => outcomes.reduce((total, each) => total + each[name], 0);
  return Math.round((1000 * sum("questions")) / sum("decisions")) / 10;
}

function successPercent(outcomes: readonly Outcome[]): number {
  return (100 * outcomes.filter(({ succeeded }) => succeeded).length) / outcomes.length;
}

function chart(title: string, results: [Arm, Outcome[]][], measure: (outcomes: Outcome[]) => number): string {
  const format = (value: number): string => `${Math.round(value)}%`.padStart(5);
  const charts = results.map(([name, outcomes]) => {
    const series = outcomes.map((_, index) => measure(outcomes.slice(Math.max(0, index + 1 - smoothing), index + 1)));
    return `${title}: ${name}\n${asciichart.plot(series, { min: 0, max: 100, height: 5, format })}`;
  });
  return charts.join("\n\n");
}

export const autonomy: Experiment = {
  description: "Questions should fall as trust is earned, while tasks succeed as often as under full review.",
  async run(options) {
    const results: [Arm, Outcome[]][] = [];
    for (const name of Object.keys(arms) as Arm[]) results.push([name, await playArm(name, options)]);
    return {
      rows: results.map(
        ([oversight, outcomes]): JsonObject => ({
          oversight,
          askedPercent: askedPercent(outcomes),
          lateAskedPercent: askedPercent(outcomes.slice(-lateRounds)),
          successPercent: successPercent(outcomes),
        }),
      ),
      plot: `${chart("Questions", results, askedPercent)}\n\n${chart("Task success", results, successPercent)}`,
      notes: [
        `${rounds} rounds of six irreversible steps on a simulated warehouse, through the real runtime. Late is the last ${lateRounds}. Plots average ${smoothing} rounds.`,
        `In ${blunderRate * 100}% of rounds the agent's plan overwrites source data or mails an outsider. The simulated overseer rejects that, and the agent corrects it.`,
        "With nothing approved by hand, every step runs unread. Veto windows and breakers are off, as weeks pass in seconds.",
      ],
    };
  },
};
