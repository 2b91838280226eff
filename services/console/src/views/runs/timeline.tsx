import type { RunPage, StepRow } from "@qualm/runtime/views";
import { ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { path, withQuery } from "../../data/api.ts";
import { type Query, useQuery } from "../../data/query.ts";
import { linkTo } from "../../data/route.ts";
import { useRights } from "../../data/session.ts";
import { Call, Effects, Reasons, stakesOf, Values } from "../../ui/call.tsx";
import { Button } from "../../ui/controls.tsx";
import { duration } from "../../ui/format.ts";
import { Section } from "../../ui/layout.tsx";
import { Badge, toneOf } from "../../ui/marks.tsx";
import { Loaded } from "../../ui/states.tsx";
import { StepChanges } from "./undo.tsx";

export function useRun(run: string): { query: Query<RunPage>; setOffset(offset: number): void } {
  const [offset, setOffset] = useState(0);
  const route = withQuery(path`views/runs/${run}`, { offset });
  return { query: useQuery<RunPage>(route, /^(?:run|step|plan|approval|call)\./, run), setOffset };
}

export function isOver({ status }: RunPage): boolean {
  return status !== "running" && status !== "waiting";
}

export function Timeline({ page, setOffset }: { page: RunPage; setOffset(offset: number): void }): JSX.Element {
  const { steps, offset, stepCount, pageSize } = page;
  return (
    <div>
      {steps.length === 0 && <p class="card-note">It has no steps{isOver(page) ? "" : " yet"}.</p>}
      {steps.map((step) => (
        <Step key={step.id} step={step} page={page} />
      ))}
      {stepCount > pageSize && (
        <div class="line card-note">
          <span class="grow">{`Steps ${offset + 1} to ${offset + steps.length} of ${stepCount}`}</span>
          <Button disabled={offset === 0} onClick={() => setOffset(offset - pageSize)}>
            Earlier
          </Button>
          <Button disabled={offset + pageSize >= stepCount} onClick={() => setOffset(offset + pageSize)}>
            Later
          </Button>
        </div>
      )}
    </div>
  );
}

function Step({ step, page }: { step: StepRow; page: RunPage }): JSX.Element {
  const { id, title, verdict, status, startedAt, endedAt } = step;
  const [choice, setChoice] = useState<boolean>();
  const isOpen = choice ?? (step.error !== undefined || ["waiting", "denied", "rejected"].includes(status));
  const begin = Date.parse(page.startedAt);
  const place = (time: number): number => ((time - begin) / Math.max(1, page.lastAt - begin)) * 100;
  return (
    <details class="step" open={isOpen} onToggle={(event) => setChoice(event.currentTarget.open)}>
      <summary>
        <ChevronRight size={14} class="soft" />
        <span class="soft clipped">{id}</span>
        <span class="roomy">{verdict && <Badge>{verdict}</Badge>}</span>
        <span class="mono clipped">{title}</span>
        <span class={`span roomy ${toneOf(status)}`}>
          {startedAt && (
            <i style={{ left: `${place(startedAt)}%`, right: `${100 - place(endedAt ?? page.lastAt)}%` }} />
          )}
        </span>
        <span class="soft roomy figure">{startedAt && endedAt ? duration(endedAt - startedAt) : ""}</span>
        <span class="figure">
          <Badge>{status}</Badge>
        </span>
      </summary>
      {isOpen && <StepDetail step={step} page={page} />}
    </details>
  );
}

function StepDetail({ step, page }: { step: StepRow; page: RunPage }): JSX.Element {
  const { verdict, reasons = [], answer, claim, error, output, child } = step;
  const stakes = stakesOf(step.effects);
  const isCaptured = step.status === "completed" && stakes.some(({ recovery }) => recovery === "snapshot");
  const { mayApprove } = useRights();
  return (
    <div class="step-detail">
      <Call call={step} />
      {error && <p class="notice bad prose">{error}</p>}
      {verdict && (
        <Section title={`Verdict: ${verdict}`}>
          <Reasons reasons={reasons.length > 0 ? reasons : ["There is nothing to lose."]} />
          {answer && (
            <p>
              <Badge>{answer.approved ? "approved" : "rejected"}</Badge> by {answer.by}
              {answer.reason && `: ${answer.reason}`}
            </p>
          )}
          {claim && <blockquote>{claim.reason}</blockquote>}
          {stakes.length > 0 && <Effects effects={stakes} workspace={page.workspace} />}
        </Section>
      )}
      {output !== undefined && output !== null && <Values title="Output" values={shownOutput(output)} />}
      {isCaptured && mayApprove && isOver(page) && <StepChanges run={page.run} step={step.id} />}
      {child && <ChildRun run={child} />}
    </div>
  );
}

function shownOutput(output: NonNullable<StepRow["output"]>): object {
  if (typeof output !== "object" || Array.isArray(output)) return { value: output };
  return Object.fromEntries(Object.entries(output).filter(([, value]) => value !== ""));
}

function ChildRun({ run }: { run: string }): JSX.Element {
  const { query, setOffset } = useRun(run);
  return (
    <Section title={<a href={linkTo("runs", run)}>Child run {run}</a>}>
      <div class="boxed">
        <Loaded query={query}>{(page) => <Timeline page={page} setOffset={setOffset} />}</Loaded>
      </div>
    </Section>
  );
}
