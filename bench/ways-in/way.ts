import type { JsonObject } from "@qualm/core";
import type { ScratchMachine } from "../scratch-machine.ts";

/** Each rejects unless it went well. A list gives how many items it had. */
export interface Operations {
  check(command: string): Promise<string>;
  shell(command: string): Promise<unknown>;
  write(path: string, content: string): Promise<unknown>;
  read(path: string): Promise<string>;
  /** A write that the policy asks about, from the call to its end. */
  writeWhenApproved(path: string, content: string): Promise<unknown>;
  /** Gives the run's id. */
  plan(steps: JsonObject[]): Promise<string>;
  undo(run: string): Promise<number>;
  show(run: string): Promise<number>;
  events(run: string): Promise<number>;
  runs(): Promise<number>;
  newestRuns(count: number): Promise<number>;
  approvals(): Promise<number>;
  replay(): Promise<number>;
  export(): Promise<number>;
  verify(): Promise<number>;
  /** Gives the new version. */
  applyPolicy(policy: JsonObject): Promise<number>;
  evaluateTrust(history: JsonObject[]): Promise<number>;
  checkMemories(texts: string[]): Promise<number>;
}

/** A way in, with the operations that it offers. `pid` is that of its server. */
export type Way = Partial<Operations> & { pid?: number; close?(): Promise<unknown> };

export type OpenWay = (machine: ScratchMachine) => Promise<Way>;

export const shellCall = (command: string) => ({ tool: "shell", args: { command } });
export const writeCall = (path: string, content: string) => ({ tool: "fs.write", args: { path, content } });
export const readCall = (path: string) => ({ tool: "fs.read", args: { path } });

export function withStatus<Result extends { status: string }>(status: string, result: Result): Result {
  if (result.status === status) return result;
  throw new Error(`Expected ${status}, and got ${JSON.stringify(result).slice(0, 2000)}`);
}

export function contentOf(output: unknown): string {
  return (output as { content: string }).content;
}
