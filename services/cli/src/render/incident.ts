import { describeAction, describeEffect, isChange } from "@qualm/core";
import type { DecisionRecord, Incident } from "@qualm/runtime";
import { factsOf } from "./blame.ts";
import { counted } from "./counted.ts";
import type { Block } from "./incident-formats.ts";

const mostRows = 1000;

export function incidentBlocks({
  run,
  runs,
  links,
  isCutShort,
  focus,
  remedies,
  timeline,
  since,
  until,
}: Incident): Block[] {
  const agents = new Map(runs.map((each) => [each.run, each.agent]));
  const name = (id: string): string => `${agents.get(id)} (${id})`;
  const changes = runs
    .filter(({ role }) => role !== "cause")
    .flatMap(({ decisions }) => decisions.filter(({ touched }) => touched.length > 0));
  return [
    { heading: `Incident: run ${run}`, level: 1 },
    {
      text: `Causes and consequences were followed from ${since} to ${until}.${isCutShort ? " More runs are linked than are shown." : ""}`,
    },
    ...section(
      "What happened",
      ["Role", "Run", "Started", "Status", "Task", "Reason"],
      runs.map((each) => [each.role, name(each.run), each.startedAt, each.status, each.name ?? "", each.reason ?? ""]),
    ),
    ...section(
      "How the runs are linked",
      ["Run", "What it did", "To"],
      links.map(({ from, what, to }) => [name(from), what, name(to)]),
    ),
    ...(focus.length > 0 ? [{ heading: "Why the gate decided as it did", level: 2 }] : []),
    ...focus.slice(0, mostRows).flatMap((record): Block[] => [
      { heading: `Step ${record.step} of ${name(record.run)}: ${record.verdict}`, level: 3 },
      { columns: ["Fact", "Value"], rows: [["Action", describeAction(record.action)], ...factsOf(record)] },
    ]),
    ...section(
      "What can be taken back",
      ["Run", "Step", "Change", "State"],
      changes.flatMap((record) => recoveryRows(record, name(record.run))),
    ),
    ...(changes.length > 0
      ? [
          { text: "A preview shows whether the captures are still there, and whether later work is in the way:" },
          { code: `qualm undo ${run} --dry-run` },
        ]
      : []),
    ...(remedies.length > 0 ? [{ heading: "What would have stopped it", level: 2 }] : []),
    ...remedies.flatMap(({ step, rule, totals, decisions }): Block[] => [
      {
        text: `This rule would have put step ${step} to a person. Of the fleet's ${counted(decisions, "verdict")} in the window it changes ${totals?.changed}: ${totals?.caught} on steps that were rejected or did harm, and ${totals?.needless} on steps that went well.`,
      },
      { code: `- id: ${quoted(rule.id)}\n  when: ${quoted(rule.when)}\n  verdict: ${rule.verdict}` },
    ]),
    ...section(
      "Timeline",
      ["Time", "Run", "Event", "Step", "Detail"],
      timeline.map((entry) => [entry.at, `${entry.agent} (${entry.run})`, entry.type, entry.step ?? "", entry.summary]),
    ),
  ];
}

/** A YAML string, with no tag in it for a careless viewer to act on. */
function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("<", "\\u003c");
}

function section(heading: string, columns: string[], rows: string[][]): Block[] {
  if (rows.length === 0) return [];
  const rest =
    rows.length > mostRows ? [{ text: `${rows.length - mostRows} more rows are left out; --json has them all.` }] : [];
  return [{ heading, level: 2 }, { columns, rows: rows.slice(0, mostRows) }, ...rest];
}

function recoveryRows({ step, evidence, undone }: DecisionRecord, run: string): string[][] {
  return evidence.effects.filter(isChange).map((effect) => {
    const open = {
      "none-needed": "nothing was lost",
      snapshot: "captured",
      compensation: "has an inverse",
      impossible: "can't be undone",
    }[effect.recovery];
    const state = evidence.undo && effect.recovery === "impossible" ? "has a declared undo" : open;
    return [run, step, describeEffect(effect), undone ? "taken back" : state];
  });
}
