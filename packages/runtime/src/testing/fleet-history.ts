import { type Effect, type Json, type Step, type Tool, verbs } from "@qualm/core";
import { z } from "zod";
import { EmbeddedHost } from "../embedded-host.ts";
import { answerApproval } from "../operations/answer.ts";
import { applyPolicy } from "../operations/policy.ts";
import { issueGrant } from "../operations/policy-grants.ts";
import { approvalsUnder } from "../operations/report.ts";
import { startRun } from "../operations/start.ts";
import { undoRun } from "../operations/undo.ts";
import { openRuntime, type Runtime } from "../runtime.ts";
import type { Environment } from "../settings.ts";

const argsSchema = z.strictObject({
  verb: z.enum(verbs),
  resource: z.string(),
  recovery: z.enum(["none-needed", "snapshot", "impossible"]),
  fails: z.boolean().optional(),
  note: z.string().optional(),
});

/** Does nothing, but has the effect that its arguments name. */
export const pretend: Tool<z.infer<typeof argsSchema>> = {
  name: "pretend",
  description: "Does nothing.",
  schema: argsSchema,
  assess: ({ verb, resource, recovery }) => ({ effects: [{ verb, resource, recovery }] }),
  run: async ({ fails }) =>
    fails ? { ok: false, output: null, error: "It was told to." } : { ok: true, output: null },
};

export interface Worker {
  runtime: Runtime;
  host: EmbeddedHost;
  close(): Promise<void>;
}

export async function openWorker(env: Environment): Promise<Worker> {
  const runtime = await openRuntime({ env, tools: [pretend] });
  const host = new EmbeddedHost(runtime);
  return { runtime, host, close: () => host.close().then(() => runtime.close()) };
}

const stepsInRun = 20;
const lanesInWorker = 8;
const policyChanges = 12;

/** Nothing in it makes a run wait for the clock. */
function policyNumber(number: number): Json {
  return {
    rules: [
      {
        id: "ledger",
        when: `effects.exists(e, e.verb == "delete" && e.resource.endsWith("/${number % 4}/ledger"))`,
        verdict: "deny",
      },
      { id: "review", when: `agent == "agent-${number % 12}" && cost > 0.3`, verdict: "ask" },
      { id: "noted", when: 'has(args.note) && args.note.contains("hunter2")', verdict: "ask" },
    ],
    affect: { tau: 0.6 + (number % 3) / 10, goingFirst: { agents: 100, soak: "0s" } },
    breakers: { coolDown: "50ms", rate: { changes: 1_000_000 } },
    trust: { vetoWindow: "0s" },
  };
}

/**
 * Has several workers, each with connections of its own, take a fleet through at least `decisions` verdicts: with
 * policy changes, canaries, grants, answers, failures and harm. The seed fixes the plans, but not how they interleave.
 */
export async function liveThrough(env: Environment, folder: string, decisions: number, seed: number): Promise<void> {
  const workers = [await openWorker(env), await openWorker(env), await openWorker(env)];
  let [decided, runs, changes] = [0, 0, 0];
  const lane = async ({ runtime, host }: Worker): Promise<void> => {
    while (decided < decisions) {
      const random = seeded(seed + runs++);
      if (changes <= (decided * policyChanges) / decisions) await govern(runtime, changes++);
      const steps = Array.from({ length: stepsInRun }, (_, index) => stepFrom(random, `${index + 1}`));
      const run = await startRun(runtime, { folder, agent: `agent-${Math.floor(random() * 12)}`, steps });
      for (let isOpen = true; isOpen;) {
        await host.settle(run);
        const [approval] = await approvalsUnder(runtime.log, run);
        if (approval) await answerApproval(runtime, approval.id, { approved: random() > 0.05, by: "operator" });
        isOpen = approval !== undefined;
      }
      if (random() < 0.02)
        await undoRun(runtime, host, run, { by: "operator", step: true, harm: "It broke the shop." });
      for await (const page of runtime.log.pages({ stream: `run/${run}`, types: ["step.checked"] }))
        decided += page.length;
    }
  };
  try {
    await govern((workers[0] as Worker).runtime, changes++);
    await Promise.all(workers.flatMap((worker) => Array.from({ length: lanesInWorker }, () => lane(worker))));
  } finally {
    for (const worker of workers) await worker.close();
  }
}

async function govern(runtime: Runtime, number: number): Promise<void> {
  const trial = number % 3 === 2 ? { mode: "canary" as const, share: 0.5 } : undefined;
  await applyPolicy(runtime, policyNumber(number), "operator", { confirmed: true, trial });
  await issueGrant(runtime, { by: "operator", resource: `app://shop/${number % 4}`, forMs: 2000 });
}

function stepFrom(random: () => number, id: string): Step {
  const lot = random();
  const [verb, recovery]: [Effect["verb"], Effect["recovery"]] =
    lot < 0.4
      ? ["read", "none-needed"]
      : lot < 0.85
        ? ["modify", "snapshot"]
        : lot < 0.97
          ? ["delete", "snapshot"]
          : ["send", "impossible"];
  const resource = `app://shop/${Math.floor(random() * 40)}/${random() < 0.1 ? "ledger" : `item-${Math.floor(random() * 1000)}`}`;
  const oddity = random();
  const extra = oddity < 0.005 ? { fails: true } : oddity < 0.01 ? { note: "password=hunter2hunter2" } : {};
  return { id, tool: pretend.name, args: { verb, resource, recovery, ...extra } };
}

/** A Weyl sequence through a 32-bit mixer. */
function seeded(seed: number): () => number {
  let state = Math.imul(seed, 0x85ebca6b);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
  };
}
