import type { Consequence, ReplayReport } from "@qualm/runtime";
import type { Track } from "@qualm/runtime/views";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { post } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { Button, Field } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { Card } from "../../ui/layout.tsx";
import { Badge, toneOf } from "../../ui/marks.tsx";
import { Problem } from "../../ui/states.tsx";
import type { Task } from "../../ui/task.ts";

const example = `rules:
  - id: ask-before-deleting
    when: effects.exists(e, e.verb == "delete")
    verdict: ask
`;

const meanings: Record<Consequence, string> = {
  caught: "harm caught",
  needless: "needless stop",
  missed: "harm missed",
  spared: "question spared",
};

interface WhatIfProps {
  track: Track;
  task: Task<ReplayReport>;
  onPick(position: number): void;
}

export function WhatIf({ track: { from, to }, task, onPick }: WhatIfProps): JSX.Element {
  const current = useQuery<{ text: string }>("views/policy").data?.text;
  const [edited, setEdited] = useState<string>();
  const policy = edited ?? (current === "" ? example : (current ?? ""));
  const decide = (): void => task.start(() => post("what-if", { policy, from, to }));
  const button = (
    <Button look="primary" disabled={task.isBusy} onClick={decide}>
      Decide again
    </Button>
  );
  return (
    <Card title="What if" note="nothing is applied" actions={button}>
      <div class="card-text stack">
        <Field label="Policy to decide under" isBare rows={6} value={policy} onInput={setEdited} />
        <Problem error={task.error} />
      </div>
      {task.result && <ChangedVerdicts report={task.result} onPick={onPick} />}
    </Card>
  );
}

export function ChangedVerdicts({
  report,
  onPick,
}: { report: ReplayReport } & Pick<WhatIfProps, "onPick">): JSX.Element {
  const { decisions, changed, totals, uncertain } = report;
  const count = totals?.changed ?? changed.length;
  return (
    <>
      <p class="card-text line wrapped" role="status">
        <b>{`${count.toLocaleString()} of ${counted(decisions, "verdict")} would change.`}</b>
        {count > changed.length && <span class="soft">The first {changed.length} are listed.</span>}
        {uncertain && <span class="soft">{uncertain.length} depend on erased values, and can't be decided.</span>}
      </p>
      {changed.map(({ position, agent, action, was, now, reasons, consequence }) => (
        <button key={position} type="button" class="change" onClick={() => onPick(position)}>
          <span class="line wrapped">
            <Badge>{was}</Badge>→<Badge>{now}</Badge>
            <b class="grow">{agent}</b>
            {consequence && <Badge tone={toneOf(consequence)}>{meanings[consequence]}</Badge>}
          </span>
          <span class="mono">{action}</span>
          <span class="soft">{reasons.join(" ")}</span>
        </button>
      ))}
    </>
  );
}
