import { clip, describeAction, type EventData, runStream, type Spend } from "@qualm/core";
import { type RunReport, type StepReport, watchForReport } from "../operations/report.ts";
import type { Runtime } from "../runtime.ts";

interface StepHistory {
  startedAt?: number;
  endedAt?: number;
  answer?: Pick<EventData<"approval.answered">, "approved" | "by" | "reason">;
}

export type StepRow = StepReport & StepHistory & { title: string };

export interface RunPage extends Omit<RunReport, "steps"> {
  parent?: string;
  spent: Spend;
  lastAt: number;
  /** The steps from `offset` on, of `stepCount`. */
  steps: StepRow[];
  offset: number;
  pageSize: number;
  stepCount: number;
}

const stepsInPage = 200;
const longestTitle = 300;

export async function runPage({ log }: Runtime, run: string, offset = 0): Promise<RunPage> {
  const histories = new Map<string, StepHistory>();
  const note = (step: string, news: StepHistory): unknown => histories.set(step, { ...histories.get(step), ...news });
  const { watch, report } = watchForReport(log, run, (source, { type, data, at }) => {
    if (source !== run) return;
    if (type === "step.started" && data.part === "main") note(data.step, { startedAt: at, endedAt: undefined });
    else if (type === "step.finished" && data.part !== "undo") note(data.step, { endedAt: at });
    else if (type === "approval.answered")
      note(data.step, { answer: { approved: data.approved, by: data.by, reason: data.reason } });
  });
  const { state } = await watch.catchUp();
  const { steps, ...overall } = report();
  return {
    ...overall,
    parent: state.start.ancestors?.at(-1)?.run,
    spent: state.spent,
    lastAt: (await log.last(runStream(run)))?.at ?? state.startedAt,
    steps: steps
      .slice(offset, offset + stepsInPage)
      .map((step) => ({ ...step, ...histories.get(step.id), title: clip(describeAction(step), longestTitle) })),
    offset,
    pageSize: stepsInPage,
    stepCount: steps.length,
  };
}
