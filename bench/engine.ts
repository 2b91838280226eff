import { fork } from "node:child_process";
import { once } from "node:events";
import type { Model } from "@qualm/core";

export interface Round {
  kind: "steps" | "write" | "llm";
  lanes: number;
  milliseconds: number;
}

export interface SetUp {
  stepsInRun: number;
  folder: string;
  model: Model;
  /** Qualm's settings, from which the peers take their servers' addresses too. */
  env: Record<string, string>;
  localActivities?: boolean;
}

/** Qualm or a peer, in a process of its own that is idle between rounds. */
export interface Engine {
  stepsPerSecond(round: Round): Promise<number>;
  stop(): Promise<void>;
}

export async function startEngine(program: string, setUp: SetUp): Promise<Engine> {
  const child = fork(program, [JSON.stringify(setUp)], { stdio: ["ignore", 2, 2, "ipc"] });
  const exit = once(child, "exit");
  const answer = async (): Promise<number> => {
    const failure = exit.then(([code]) => Promise.reject(new Error(`${program} exited with ${code}.`)));
    return (await Promise.race([once(child, "message"), failure]))[0];
  };
  await answer();
  return {
    stepsPerSecond(round) {
      child.send(round);
      return answer();
    },
    async stop() {
      if (child.connected) child.disconnect();
      await exit;
    },
  };
}
