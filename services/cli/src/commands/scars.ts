import { forgiveScar, moodStream, resetAffect } from "@qualm/affect";
import { InputError } from "@qualm/core";
import type { Command } from "commander";
import { type JsonOption, person, withReadOnlyRuntime, withRuntime } from "../connect.ts";
import { print, printJson, tell } from "../output.ts";
import { table } from "../render/line.ts";

export function addScarCommands(program: Command): void {
  const scars = program.command("scars").description("the harms and rejections that make the fleet hesitate");

  scars
    .command("list", { isDefault: true })
    .description("list scars, strongest first")
    .option("--json", "print JSON Lines")
    .action(({ json }: JsonOption) =>
      withReadOnlyRuntime(async ({ view: { mood, governance } }) => {
        const all = mood.scars(Date.now(), governance.policy());
        if (json) {
          for (const { at, ...scar } of all) await printJson({ ...scar, formedAt: new Date(at).toISOString() });
          return;
        }
        if (all.length === 0) return tell("There are no scars.");
        const rows = all.map(({ id, strength, run, story }) => [id, strength.toFixed(2), run, story]);
        print(...table(["scar", "strength", "run", "story"], rows));
      }),
    );

  scars
    .command("forgive")
    .description("remove a scar, or all that a run left")
    .argument("<id>", "a scar or a run")
    .option("--json", "print the result as JSON")
    .action((id: string, { json }: JsonOption) =>
      withRuntime(async ({ view: { mood, governance }, publish }) => {
        const named = mood.scars(Date.now(), governance.policy()).filter((scar) => scar.id === id || scar.run === id);
        if (named.length === 0)
          throw new InputError(`There is no scar ${JSON.stringify(id)}. \`qualm scars\` lists them.`);
        for (const scar of named) await publish(moodStream, forgiveScar(scar, person()));
        const forgiven = named.map((scar) => scar.id);
        await (json ? printJson({ forgiven }) : print(`Forgave ${forgiven.join(", ")}.`));
      }),
    );
}

export function addAffectCommands(program: Command): void {
  const affect = program.command("affect").description("an agent's fear, frustration, regret and curiosity");

  affect
    .command("show", { isDefault: true })
    .description("show an agent's feelings")
    .argument("<agent>")
    .option("--json", "print the result as JSON")
    .action((name: string, { json }: JsonOption) =>
      withReadOnlyRuntime(async ({ view: { mood, governance } }) => {
        const agent = governance.agent(name).name;
        const { fear, ...others } = mood.feelingsOf(agent, Date.now(), governance.policy());
        if (json) return void (await printJson({ agent, fear, ...others }));
        const fears = Object.entries(fear).map(([dimension, level]) => [`fear (${dimension})`, level] as const);
        const levels = [...(fears.length > 0 ? fears : [["fear", 0] as const]), ...Object.entries(others)];
        print(
          ...table(
            ["feeling", "level"],
            levels.map(([feeling, level]) => [feeling, level.toFixed(2)]),
          ),
        );
      }),
    );

  affect
    .command("reset")
    .description("calm an agent; its scars stay")
    .argument("<agent>")
    .option("--json", "print the result as JSON")
    .action((name: string, { json }: JsonOption) =>
      withRuntime(async ({ view, publish }) => {
        const agent = view.governance.agent(name).name;
        await publish(moodStream, resetAffect(agent, person()));
        await (json ? printJson({ reset: agent }) : print(`${agent} is calm.`));
      }),
    );
}
