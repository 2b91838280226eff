import { ok, strictEqual } from "node:assert";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ScratchMachine } from "../scratch-machine.ts";
import type { Inputs } from "./inputs.ts";
import { addRuns, reviewedFile, reviewPolicy, setPolicy } from "./prepare.ts";
import { type Operations, writeCall } from "./way.ts";

export interface Trial {
  way: Operations;
  machine: ScratchMachine;
  inputs: Inputs;
  size: number;
  /** What the feature's `prepare` gave. */
  prepared?: unknown;
  /** Times the part of a round that counts. */
  time<Result>(work: () => Promise<Result>): Promise<Result>;
}

export interface Feature {
  name: string;
  /** The ways in that offer this operation are timed. */
  needs: keyof Operations;
  /** Small, usual, and ten times that. They run in this order on one machine. */
  sizes: [number, number, number];
  unit: string;
  /** Once for each size. `added` is how much larger it is than the last. */
  prepare?(trial: Trial, added: number): Promise<unknown>;
  /** One call, and the proof that it worked. */
  round(trial: Trial): Promise<unknown>;
}

type Scale = Pick<Feature, "sizes" | "unit" | "prepare">;

const commands: Scale = { sizes: [1, 5, 50], unit: "commands" };
const bytes: Scale = { sizes: [100, 20_000, 200_000], unit: "bytes" };
const steps: Scale = { sizes: [1, 20, 200], unit: "steps" };
const finishedRun: Scale = { ...steps, prepare: ({ way, inputs, size }) => way.plan(inputs.steps(size)) };
const rules: Scale = { sizes: [1, 20, 200], unit: "rules" };
const runs: Scale = {
  sizes: [10, 500, 5000],
  unit: "runs",
  prepare: ({ machine, inputs }, added) => addRuns(machine, added, inputs.steps(1)),
};

export const features: Feature[] = [
  { name: "Check", needs: "check", ...commands, round: check },
  {
    name: "Check, by policy",
    needs: "check",
    ...rules,
    prepare: ({ machine, inputs, size }) => setPolicy(machine, inputs.policy(size)),
    round: (trial) => check({ ...trial, size: 5 }),
  },
  {
    name: "Shell step",
    needs: "shell",
    ...commands,
    async round({ way, machine, inputs, size, time }) {
      const mark = inputs.name();
      const command = inputs.commandLine(size, mark);
      await time(() => way.shell(command));
      strictEqual(readFileSync(join(machine.cwd, "out.txt"), "utf8"), `${mark}\n`);
    },
  },
  { name: "Captured write", needs: "write", ...bytes, round: (trial) => write(trial, trial.way.write) },
  {
    name: "Captured write, by log",
    needs: "write",
    ...runs,
    round: (trial) => write({ ...trial, size: 100 }, trial.way.write),
  },
  {
    name: "Read",
    needs: "read",
    ...bytes,
    async round({ way, machine, inputs, size, time }) {
      const content = inputs.text(size);
      writeFileSync(join(machine.cwd, "a.txt"), content);
      strictEqual(await time(() => way.read("a.txt")), content);
    },
  },
  {
    name: "Ask, then approve",
    needs: "writeWhenApproved",
    ...bytes,
    prepare: ({ machine }) => setPolicy(machine, reviewPolicy),
    round: (trial) => write(trial, trial.way.writeWhenApproved, reviewedFile),
  },
  {
    name: "Plan",
    needs: "plan",
    ...steps,
    async round({ way, machine, inputs, size, time }) {
      const last = writeCall(inputs.name(), "");
      const plan = [...inputs.steps(size - 1), last];
      await time(() => way.plan(plan));
      ok(existsSync(join(machine.cwd, last.args.path)));
    },
  },
  {
    name: "Undo",
    needs: "undo",
    ...steps,
    async round({ way, machine, inputs, size, time }) {
      const writes = inputs.writes(size);
      const run = await way.plan(writes);
      strictEqual(await time(() => way.undo(run)), size);
      ok(writes.every(({ args }) => !existsSync(join(machine.cwd, args.path))));
    },
  },
  {
    name: "A run's report",
    needs: "show",
    ...finishedRun,
    round: (trial) => count(trial, () => trial.way.show(`${trial.prepared}`)),
  },
  {
    name: "A run's events",
    needs: "events",
    ...finishedRun,
    round: async ({ way, size, prepared, time }) => ok((await time(() => way.events(`${prepared}`))) > 3 * size),
  },
  {
    name: "Ten newest runs",
    needs: "newestRuns",
    ...runs,
    round: async ({ way, time }) => strictEqual(await time(() => way.newestRuns(10)), 10),
  },
  { name: "All runs", needs: "runs", ...runs, round: (trial) => count(trial, trial.way.runs) },
  {
    name: "All approvals",
    needs: "approvals",
    sizes: [1, 200, 2000],
    unit: "waiting",
    async prepare({ machine }, added) {
      await setPolicy(machine, reviewPolicy);
      await addRuns(machine, added, [writeCall(reviewedFile, "")]);
    },
    round: (trial) => count(trial, trial.way.approvals),
  },
  { name: "Replay", needs: "replay", ...runs, round: (trial) => count(trial, trial.way.replay) },
  {
    name: "Export",
    needs: "export",
    ...runs,
    round: async ({ way, size, time }) => ok((await time(way.export)) > size),
  },
  {
    name: "Verify",
    needs: "verify",
    ...runs,
    round: async ({ way, size, time }) => ok((await time(way.verify)) >= size),
  },
  {
    name: "Apply a policy",
    needs: "applyPolicy",
    ...rules,
    async round({ way, inputs, size, time }) {
      const policy = inputs.policy(size);
      ok((await time(() => way.applyPolicy(policy))) > 0);
    },
  },
  {
    name: "Trust eval",
    needs: "evaluateTrust",
    sizes: [10, 200, 2000],
    unit: "answers",
    round(trial) {
      const history = trial.inputs.history(trial.size);
      return count(trial, () => trial.way.evaluateTrust(history));
    },
  },
  {
    name: "Memory check",
    needs: "checkMemories",
    sizes: [1, 100, 1000],
    unit: "lessons",
    round(trial) {
      const lessons = trial.inputs.lessons(trial.size);
      return count(trial, () => trial.way.checkMemories(lessons));
    },
  },
];

async function check({ way, inputs, size, time }: Trial): Promise<void> {
  const command = inputs.commandLine(size, inputs.name());
  strictEqual(await time(() => way.check(command)), "protect");
}

async function write({ machine, inputs, size, time }: Trial, act: Operations["write"], path = "a.txt"): Promise<void> {
  const content = inputs.text(size);
  await time(() => act(path, content));
  strictEqual(readFileSync(join(machine.cwd, path), "utf8"), content);
}

async function count({ size, time }: Trial, list: () => Promise<number>): Promise<void> {
  strictEqual(await time(list), size);
}
