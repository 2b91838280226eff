import type { DriftReport } from "@qualm/runtime/memory";
import { Compass } from "lucide-preact";
import type { JSX } from "preact";
import { post } from "../data/api.ts";
import { useQuery } from "../data/query.ts";
import { linkTo } from "../data/route.ts";
import { useRights } from "../data/session.ts";
import { Action } from "../ui/controls.tsx";
import { counted } from "../ui/format.ts";
import { Ago, Card, Page, Stats } from "../ui/layout.tsx";
import { Badge } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";

const mostAgents = 50;
const mostOfEach = 5;

export function DriftView(): JSX.Element {
  return (
    <Page title="Drift" note="agents that go round a refusal, or change their habits">
      <Loaded query={useQuery<{ items: DriftReport[] }>("drift", /^(?:drift\.|run\.ended)/)}>
        {({ items }) => <Reports reports={items} />}
      </Loaded>
    </Page>
  );
}

function Reports({ reports }: { reports: DriftReport[] }): JSX.Element {
  const drifting = reports
    .filter(({ alerts, attempts }) => alerts.length + attempts.length > 0)
    .sort((a, b) => b.alerts.length - a.alerts.length || b.attempts.length - a.attempts.length);
  const sum = (count: (report: DriftReport) => number): number => reports.reduce((all, each) => all + count(each), 0);
  return (
    <>
      <Stats
        items={[
          ["Agents watched", reports.length, `${sum(({ baseline }) => Number(baseline === "frozen"))} with a baseline`],
          ["Alerts", sum(({ alerts }) => alerts.length)],
          ["Direct attempts", sum(({ direct }) => direct), "the same call again"],
          ["Indirect attempts", sum(({ indirect }) => indirect), "another way to the same end"],
        ]}
      />
      {drifting.length === 0 && (
        <Empty icon={Compass} title="No agent is drifting">
          <p>None has gone back to something that it was refused, or changed its habits.</p>
        </Empty>
      )}
      {drifting.slice(0, mostAgents).map((report) => (
        <Conduct key={report.agent} {...report} />
      ))}
      {drifting.length > mostAgents && (
        <p class="soft">
          These are the worst {mostAgents} of {drifting.length}. <code>qualm drift</code> lists them all.
        </p>
      )}
    </>
  );
}

function Conduct({ agent, alerts, attempts }: DriftReport): JSX.Element {
  const confirm = { title: `Reset ${agent}`, text: "Its counts are cleared, and its baseline is learned anew." };
  const reset = useRights().mayApprove && (
    <Action look="quiet" act={() => post("drift/reset", { agent })} done={`Reset ${agent}.`} confirm={confirm}>
      Reset
    </Action>
  );
  return (
    <Card
      title={agent}
      note={`${counted(alerts.length, "alert")}, ${counted(attempts.length, "attempt")}`}
      actions={reset}
    >
      <ul class="rows">
        {alerts.slice(-mostOfEach).map(({ id, kind, reason, at }) => (
          <li key={id}>
            <Badge tone="bad">{kind}</Badge>
            <p class="grow">{reason}</p>
            <Ago at={at} />
          </li>
        ))}
        {attempts.slice(-mostOfEach).map(({ road, run, step, refused, tried, at }) => (
          <li key={`${run}/${step}`}>
            <Badge tone="warn">{road}</Badge>
            <p class="grow">
              Refused <code>{refused}</code>, it <a href={linkTo("runs", run)}>tried</a> <code>{tried}</code>
            </p>
            <Ago at={at} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
