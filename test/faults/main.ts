// One pass of the fault suite. It takes its options as JSON, and prints its report as JSON.
import { setTimeout as sleep } from "node:timers/promises";
import { audit } from "./audit.ts";
import { faultsOf } from "./faults.ts";
import { type Options, Rig } from "./rig.ts";
import { Dice, tally, until } from "./support.ts";
import { type Ending, endings } from "./workload.ts";

const mostOpenRuns = 30;
const mostViolationsShown = 20;

const options: Options = JSON.parse(process.argv[2]);
const { setUp, runs, faults, seed } = options;
const known = Object.keys(faultsOf[setUp] ?? {});
const kinds = options.only ?? known;
if (known.length === 0) throw new Error("The set-ups are embedded and cluster.");
if (kinds.some((kind) => !known.includes(kind))) throw new Error(`The ${setUp} faults are ${known.join(", ")}.`);

const dice = new Dice(seed);
const rig = new Rig();
const struck: Record<string, number> = {};
const missed: Record<string, number> = {};
let isCutShort = false;
const startedAt = performance.now();
const seconds = (): number => Math.round((performance.now() - startedAt) / 1000);
const hasFailed = (): boolean => rig.violations.length > 0;

async function loadUpTo(count: number): Promise<void> {
  while (rig.jobs.size < count)
    await rig.startJob(dice.deal(Object.keys(endings) as Ending[], "ending", rig.jobs.size));
}

async function inflictAll(): Promise<void> {
  for (let turn = 0; turn < faults && !hasFailed() && !isCutShort; turn++) {
    await until("runs to end", () => rig.openJobs().length < mostOpenRuns || hasFailed());
    const kind = dice.deal(kinds, "fault", turn);
    if (options.isVerbose) console.error(`${seconds()} s, ${rig.openJobs().length} open: fault ${turn + 1}, ${kind}`);
    let choices = 0;
    const hasStruck = await faultsOf[setUp][kind]({
      rig,
      load: () => loadUpTo(Math.ceil((runs * (turn + 1)) / faults)),
      pick: (items) => dice.pick(items, `fault ${turn} ${choices++}`),
    });
    tally(hasStruck ? struck : missed, kind);
  }
  if (!hasFailed() && !isCutShort) await loadUpTo(runs);
  await until("the last runs to end", () => rig.isIdle());
}

async function attend(): Promise<never> {
  for (; ; await sleep(50)) await rig.operator.attend().catch(() => {});
}

const quit = (): Promise<never> => rig.close().finally(() => process.exit(1));
// This signal ends a long pass early, with its audit and its report.
process.on("SIGUSR2", () => (isCutShort = true));
// The input ends when whoever started the suite does.
process.once("SIGINT", quit).once("SIGTERM", quit).stdin.once("end", quit).resume();
try {
  await rig.open(options, dice);
  void attend();
  let hang: string | undefined;
  await inflictAll().catch((error) => (hang = `hang: ${error.message}`));
  // After a violation the runs are left as they are, and an audit would only add that they are unfinished.
  const findings = hasFailed() ? {} : await audit(rig);
  const violations = [...(hang ? [hang] : []), ...rig.violations].slice(0, mostViolationsShown);
  const { questions } = rig.operator;
  const totals = { runs: rig.jobs.size, requests: rig.requestCount(), seconds: seconds() };
  console.log(JSON.stringify({ setUp, seed, ...totals, struck, missed, questions, ...findings, violations }));
} finally {
  await rig.close();
}
process.exit();
