import { type EventData, InputError, type Model, runOfStream } from "@qualm/core";
import { ConflictError } from "@qualm/log";
import { answerApproval, cancelRun, type Host, type Runtime, startRun } from "@qualm/runtime";
import { insist, tally } from "./support.ts";
import { type Job, nameOfStep, stepsOf, writeScript } from "./workload.ts";

const by = "operator";

/** The person: starts runs and answers questions, by the operations behind `run`, `approve`, `reject` and `cancel`. */
export class Operator {
  /** How often each order is followed by a wake-up. At 0, it is as if the command died right after logging it. */
  wakes = 1;
  readonly questions: Record<string, number> = {};
  readonly #runtime: Runtime;
  readonly #host: Host | undefined;
  readonly #jobs: Map<string, Job>;
  readonly #service: string;
  #position = 0;

  /** An embedded worker finds its work in the log, so that set-up has no `host` to wake. */
  constructor(runtime: Runtime, host: Host | undefined, jobs: Map<string, Job>, service: string) {
    this.#runtime = runtime;
    this.#host = host;
    this.#jobs = jobs;
    this.#service = service;
  }

  start(job: Job, agent: string, model: Model): Promise<void> {
    const task = job.ending === "model's" ? { goal: job.id, model } : { steps: stepsOf(job, this.#service) };
    const request = { id: job.id, agent, folder: job.folder, ...task };
    return this.#order(job, "run.started", () => startRun(this.#runtime, request));
  }

  /** Deals with what is new in the log. */
  async attend(): Promise<void> {
    for await (const event of this.#runtime.log.after(this.#position, ["approval.requested", "run.ended"])) {
      const job = this.#jobs.get(runOfStream(event.stream));
      if (event.type === "run.ended") job.hasEnded = true;
      else await this.#answer(job, event.data);
      this.#position = event.position;
    }
  }

  #answer(job: Job, { approval, kind, step: id }: EventData<"approval.requested">): Promise<void> {
    const step = nameOfStep(job, id);
    tally(this.questions, kind === "step" && step !== "last" ? "a step that normally needs no one" : kind);
    const say = (answer: { approved: boolean; done?: boolean }): Promise<void> =>
      this.#order(job, approval, () =>
        answerApproval(this.#runtime, approval, { by, objection: "not-now", ...answer }),
      );
    if (kind === "unknown-outcome") return say({ approved: true, done: job.requests.includes(`${step}/main`) });
    if (step !== "last") return say({ approved: true });
    if (job.ending === "rejected") return say({ approved: false });
    if (job.ending === "cancelled")
      return this.#order(job, "run.cancel_requested", () => cancelRun(this.#runtime, job.id, by));

    job.approvedAmounts.push(job.amount);
    if (job.ending === "script swapped" && job.approvedAmounts.length === 1) {
      job.amount = "500";
      writeScript(job, this.#service);
    }
    return say({ approved: true });
  }

  async #order(job: Job, name: string, give: () => Promise<unknown>): Promise<void> {
    await insist(() =>
      give().then(
        () => job.acknowledged.push(name),
        (error) => {
          // An earlier try went through after all.
          if (!(error instanceof ConflictError || error instanceof InputError)) throw error;
        },
      ),
    );
    // A command that can't reach Temporal exits, and no one runs it again.
    for (let count = 0; count < this.wakes; count++) this.#host?.wake(job.id).catch(() => {});
  }
}
