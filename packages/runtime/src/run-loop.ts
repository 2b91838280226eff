import type { Move } from "@qualm/core";

/** Each activity does what the run's log says is due, which may be nothing, and returns the next move. */
export type Activities = Record<"plan" | "check" | "execute" | "rollback", () => Promise<Move>>;

export interface LoopHost extends Activities {
  /** Waits for news of the run, or until a time. False means that the host would rather stop here. */
  wait(until: number | undefined): Promise<boolean>;
  /** False hands the run over, with its next move, to a fresh loop. */
  mayContinue(): boolean;
}

/**
 * The run loop. It is deterministic and imports no code, so Temporal runs it as a workflow and the embedded host calls
 * it directly. Returns the move at which it stopped.
 */
export async function runLoop(host: LoopHost, first: keyof Activities = "check"): Promise<Move> {
  let move: Move = { do: first };
  while (move.do !== "done" && host.mayContinue()) {
    if (move.do !== "wait") move = await host[move.do]();
    else if (await host.wait(move.until)) move = { do: "check" };
    else break;
  }
  return move;
}
