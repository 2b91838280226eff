import { type BreakerStatus, moodStream, resetBreaker, tripBreaker } from "@qualm/affect";
import { formatDuration, InputError, type JsonObject } from "@qualm/core";
import type { Command } from "commander";
import { duration } from "../arguments.ts";
import { type JsonOption, person, withReadOnlyRuntime, withRuntime } from "../connect.ts";
import { print, printJson, tell } from "../output.ts";
import { table } from "../render/line.ts";

const names = "fleet, agent:NAME, tool:NAME or resource:URI";

export function addBreakerCommands(program: Command): void {
  const breakers = program.command("breakers").description("the circuit breakers that send changes to a person");

  breakers
    .command("list", { isDefault: true })
    .description("list the breakers that are open or half-open")
    .option("--json", "print JSON Lines")
    .action(({ json }: JsonOption) =>
      withReadOnlyRuntime(async ({ view: { mood, governance } }) => {
        const all = mood.breakers(Date.now(), governance.policy());
        if (json) for (const breaker of all) await printJson(withDates(breaker));
        else if (all.length === 0) tell("All breakers are closed.");
        else print(...table(["breaker", "state", "until", "reason"], all.map(rowOf)));
      }),
    );

  breakers
    .command("trip")
    .description("open a breaker: every change in its scope then asks")
    .argument("<breaker>", names)
    .argument("<reason>")
    .option("--for <duration>", "close it again after this long (default: when it is reset)", duration)
    .option("--json", "print the result as JSON")
    .action((name: string, reason: string, { json, for: forMs }: JsonOption & { for?: number }) =>
      withRuntime(async ({ view, tools, publish }) => {
        const event = tripBreaker(name, reason, person(), forMs);
        // A misspelt name would stop nothing, and look as if it had.
        const { scope, target } = event.data;
        if (scope === "agent") view.governance.agent(target);
        if (scope === "tool" && !tools.has(target)) tell(`${target} is not a built-in tool.`);
        await publish(moodStream, event);
        const until = forMs === undefined ? "until it is reset" : `for ${formatDuration(forMs)}`;
        await (json ? printJson({ breaker: name, state: "open" }) : print(`${name} is open ${until}.`));
      }),
    );

  breakers
    .command("reset")
    .description("close a breaker and clear its counts")
    .argument("<breaker>", names)
    .option("--json", "print the result as JSON")
    .action((name: string, { json }: JsonOption) =>
      withRuntime(async ({ view: { mood, governance }, publish }) => {
        const event = resetBreaker(name, person());
        if (!mood.breakers(Date.now(), governance.policy()).some(({ breaker }) => breaker === name)) {
          throw new InputError(`${name} is not open. \`qualm breakers\` lists those that are.`);
        }
        await publish(moodStream, event);
        await (json ? printJson({ breaker: name, state: "closed" }) : print(`${name} is closed.`));
      }),
    );
}

function withDates({ openedAt, until, ...breaker }: BreakerStatus): JsonObject {
  const date = (time?: number): string | undefined => (time === undefined ? undefined : new Date(time).toISOString());
  return { ...breaker, openedAt: date(openedAt), until: date(until) };
}

function rowOf({ breaker, state, until, reason }: BreakerStatus): string[] {
  const ending = until === undefined ? "reset" : new Date(until).toISOString();
  return [breaker, state, state === "open" ? ending : "a probe succeeds", reason];
}
