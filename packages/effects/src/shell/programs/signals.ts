import { parseArguments } from "../arguments.ts";
import type { Call } from "../call.ts";
import { gap } from "../gaps.ts";
import { addRemote } from "../remote.ts";
import type { Handlers } from "./handlers.ts";

function stop(call: Call, target: string): void {
  const isEverything = ["-1", "1", "0"].includes(target) || call.program === "killall5";
  call.needs("needsProcesses");
  addRemote(call, {
    verb: "control",
    resource: `process://${call.state.host?.replace(/^\w+:\/\//, "") ?? "local"}/${encodeURIComponent(target.replace(/[^\x20-\x7e]/g, "*"))}`,
    recovery: "impossible",
    harm: { outage: isEverything ? 1 : 0.6 },
    tags: /qualm/i.test(target) ? ["governance"] : isEverything ? ["catastrophic"] : undefined,
    note: `stops processes that it did not start (${call.shown})`,
  });
}

function kill(call: Call): void {
  const [first = "", ...rest] = call.args;
  if (/^-(0|l|L)$/.test(first)) return call.needs("needsProcesses");
  const targets = /^-[sn]$/.test(first) ? rest.slice(1) : first.startsWith("-") ? rest : call.args;
  for (const target of targets) {
    if (target !== "--" && !target.startsWith("%") && target.replace("-", "") !== gap.job) stop(call, target);
  }
}

function killByName(call: Call): void {
  const pattern = parseArguments(call.args).operands.at(-1) ?? "";
  // Confined, it sees only its own processes.
  const isOwnJob =
    call.session.jobs.length > 0 &&
    pattern.split(" ").every((word) => call.session.jobs.some((job) => job.includes(word)));
  if (!isOwnJob || pattern === "") stop(call, pattern);
}

export const signalHandlers: Handlers = { kill, "pkill killall killall5": killByName };
