import {
  clip,
  describeAction,
  hasTag,
  isChange,
  type Memory,
  mapStrings,
  type RunState,
  type StepState,
} from "@qualm/core";

const longestLesson = 500;
const longestGoal = 500;
const longestArgument = 500;
const longestLabel = 60;
const mostLabels = 4;
const mostDeeds = 20;
const mostEffects = 8;

/** The lesson that a planner's last words end in. */
export function statedLesson(lastWords: string): string | undefined {
  const lesson = /(?:^|\s)[*_#]*lessons?(?: learn(?:ed|t))?[*_]*:[*_]*(.+)/is.exec(lastWords)?.[1]?.trim();
  return lesson && !/^none\W*$/i.test(lesson) ? clip(lesson, longestLesson) : undefined;
}

/** For a planner that states no lesson: which calls worked and which did not. */
export function derivedLesson(steps: readonly StepState[]): string | undefined {
  const list = (heading: string, ...statuses: StepState["status"][]): string[] => {
    const labels = steps
      .filter(({ status }) => statuses.includes(status))
      .map(({ spec }) => describeAction(spec).slice(0, longestLabel));
    return labels.length > 0 ? [`${heading}: ${[...new Set(labels)].slice(-mostLabels).join("; ")}.`] : [];
  };
  return (
    [
      ...list("Worked", "completed"),
      ...list("Failed", "failed"),
      ...list("Refused, so leave alone", "denied", "rejected"),
    ].join(" ") || undefined
  );
}

/** What a finished run leaves to memory, besides its lesson. `recalled` are the memories that it was shown. */
export function tracesOf(
  { start, steps, agent, principals }: RunState,
  recalled: readonly string[],
): Pick<Memory, "agent" | "goal" | "sources" | "deeds"> {
  const acted = steps.filter(({ acts }) => acts.main);
  // Any call can bring text back, a request that sends as much as a read.
  const resources = acted
    .flatMap(({ acts }) => acts.main?.effects ?? [])
    .filter((effect) => !isChange(effect) || !effect.resource.startsWith("file:") || hasTag(effect, "unreadable"))
    .map((effect) =>
      hasTag(effect, "recursive") || hasTag(effect, "unreadable")
        ? `${effect.resource.replace(/\/$/, "")}/*`
        : effect.resource,
    );
  const runs = [
    ...recalled,
    ...steps.flatMap(({ child }) => child ?? []),
    ...(start.ancestors ?? []).map(({ run }) => run),
  ];
  const sources = [
    ...[agent, ...principals].map((name) => `agent:${name}`),
    ...runs.map((run) => `run:${run}`),
    ...acted.map(({ spec }) => `tool:${spec.tool}`),
    ...resources,
  ];
  return {
    agent,
    goal: clip(start.goal?.text ?? "", longestGoal),
    sources: [...new Set(sources)],
    deeds: deedsOf(acted),
  };
}

/** Changes come first, as rules are mostly about them. */
function deedsOf(acted: readonly StepState[]): Memory["deeds"] {
  return acted
    .flatMap(({ check, approved }) => (check && !approved ? check : []))
    .sort((a, b) => Number(b.case.effects.some(isChange)) - Number(a.case.effects.some(isChange)))
    .slice(0, mostDeeds)
    .map(({ case: { action, effects }, decision }) => ({
      action: mapStrings(action, (text) => clip(text, longestArgument)) as typeof action,
      effects: effects
        .slice(0, mostEffects)
        .map(({ verb, resource, recovery, tags }) => ({ verb, resource, recovery, tags })),
      cost: decision.cost,
    }));
}
