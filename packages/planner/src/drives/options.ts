import { type Action, type Effect, hasTag, isChange, type StepState } from "@qualm/core";
import type { Trajectory } from "./belief.ts";

/** The option that a call relies on: its tool, with the file or the server that it is aimed at. */
export function optionOf({ tool, args }: Action, effects: readonly Effect[]): string {
  const program = typeof args.command === "string" ? args.command.trim().split(/\s/, 1)[0] : undefined;
  const { resource } = effects.find(isChange) ?? effects[0] ?? {};
  const source = resource?.startsWith("file:") ? resource : resource?.split("/", 3).join("/");
  return [tool, program, source].filter(Boolean).join(" ");
}

/** The options whose file or server these effects take away. */
export function optionsClosedBy(effects: readonly Effect[], options: readonly string[]): string[] {
  const gone = effects.filter((effect) => effect.verb === "delete" && !hasTag(effect, "regenerable"));
  return options.filter((option) => gone.some(({ resource }) => `${option}/`.includes(` ${resource}/`)));
}

/** One entry for each step that was tried. A refusal is no failure of the option, and is left out. */
export function trialsOf(steps: readonly StepState[]): Trajectory[] {
  return steps.flatMap(({ acts: { main } }): Trajectory[] =>
    main && main.status !== "running" ? [{ [optionOf(main.action, main.effects)]: main.status === "succeeded" }] : [],
  );
}
