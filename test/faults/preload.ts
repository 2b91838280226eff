// Loaded into each worker before the program: it gives that one process a wrong clock, and a trap at a named point.
import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

/** The worker sends itself the signal at the point, of any step or the named one, once it has gone by it `passes` times. */
export type Trap = { point: string; step?: string; passes: number; signal: NodeJS.Signals };
export type Order = { skewMs: number } | { trap: Trap | null };

if (isMainThread) {
  let state = { skewMs: Number(process.env.QUALM_TEST_SKEW_MS), trap: null };
  const trueNow = Date.now;
  Date.now = () => trueNow() + state.skewMs;
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, kind) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], kind),
  });

  process.on("qualm:fault-point", (point, { step }) => {
    if (point !== state.trap?.point || step !== (state.trap.step ?? step) || state.trap.passes-- > 0) return;
    const { signal } = state.trap;
    state.trap = null;
    writeSync(1, "trapped\n");
    process.kill(process.pid, signal);
  });
  process.on("message", (order: Order) => {
    state = { ...state, ...order };
    process.send("obeyed");
  });
  process.on("disconnect", () => process.exit(1));
}
