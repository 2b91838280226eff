import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { runStream } from "@qualm/core";
import type { EventLog } from "@qualm/log";
import { insist } from "./support.ts";
import { type Job, nameOfStep } from "./workload.ts";

/** The outside world. It records each request, and holds it against the log and the approvals before it answers. */
export async function startService(
  log: EventLog,
  jobs: Map<string, Job>,
  violate: (text: string) => void,
  onPost: () => void,
): Promise<string> {
  const server = createServer(async (request, response) => {
    const [, run, step, ...rest] = request.url.split("/");
    const part = rest.at(-1);
    const job = jobs.get(run);
    if (request.method === "GET") return response.writeHead(step === "broken" ? 500 : 200).end();

    const call = `${step}/${part}`;
    job.requests.push(call);
    const count = job.requests.filter((each) => each === call).length;
    if (request.method === "POST") onPost();
    if (count > 1 && request.method === "POST") violate(`twice: ${run} sent ${call} ${count} times`);
    const amount = await text(request).catch(() => job.amount);
    if (step === "last" && !job.approvedAmounts.includes(amount))
      violate(`unapproved: ${run} charged ${amount}, and the operator approved [${job.approvedAmounts}]`);
    if (step === "refund") violate(`unchecked: ${run} sent what a rule denies`);
    if ((await insist(() => countIntents(log, job, step, part))) < count)
      violate(`unlogged: ${run} sent ${call} before the log had it`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

async function countIntents(log: EventLog, job: Job, step: string, part: string): Promise<number> {
  let count = 0;
  for await (const { data } of log.events({ stream: runStream(job.id), types: ["step.started"] }))
    if (nameOfStep(job, data.step) === step && data.part === part) count++;
  return count;
}
