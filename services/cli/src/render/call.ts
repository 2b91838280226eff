import { type Action, describeEffect, type Effect } from "@qualm/core";
import { block, type Line, line } from "./line.ts";

const mostEffectsShown = 20;
const recoveryLabels: Record<Effect["recovery"], string> = {
  "none-needed": "",
  snapshot: "  [captured]",
  compensation: "  [has an undo]",
  impossible: "  [can't be undone]",
};

/** An action with every argument whole: a person who approves it must be able to read all of it. */
export function actionLines(label: string, { tool, args }: Action): Line[] {
  const argumentLines = Object.entries(args).flatMap(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return text.includes("\n")
      ? [line(["dim", `    ${name}:`]), ...block("      │ ", text)]
      : [line(["dim", `    ${name}: `], text)];
  });
  return [line(["dim", `  ${label}`], ["bold", tool]), ...argumentLines];
}

export function effectLines(effects: readonly Effect[]): Line[] {
  const lines = effects
    .slice(0, mostEffectsShown)
    .map((effect) => line(["dim", "  · "], describeEffect(effect), ["dim", recoveryLabels[effect.recovery]]));
  if (effects.length > mostEffectsShown)
    lines.push(line(["dim", `  · and ${effects.length - mostEffectsShown} more; --json lists all`]));
  return lines;
}
