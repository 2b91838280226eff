import type { FleetOverview } from "@qualm/runtime/views";
import { Bot } from "lucide-preact";
import type { JSX } from "preact";
import { withQuery } from "../../data/api.ts";
import { recentEvents } from "../../data/live.ts";
import { useQuery } from "../../data/query.ts";
import { linkTo, type Route, replace } from "../../data/route.ts";
import { useStore } from "../../data/store.ts";
import { Chart } from "../../ui/chart.tsx";
import { Button, Choice } from "../../ui/controls.tsx";
import { EventRow } from "../../ui/event-row.tsx";
import { Card, Page, Stats } from "../../ui/layout.tsx";
import { Badge } from "../../ui/marks.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Agents } from "./agents.tsx";
import { Breakers, Scars } from "./hurts.tsx";
import { Orders } from "./orders.tsx";

const spans = [
  ["0.25", "15m"],
  ["1", "1h"],
  ["24", "24h"],
  ["168", "7d"],
] as const;
const mostEventsShown = 50;

export function FleetView({ parameters: { agent, hours = "1" } }: Route): JSX.Element {
  const query = useQuery<FleetOverview>(withQuery("views/fleet", { agent, hours }), /./);
  const show = (changes: object): void => replace(linkTo("fleet", undefined, { agent, hours, ...changes }));
  const { name, halt } = query.data ?? {};
  const chartActions = (
    <>
      {agent && (
        <Button look="quiet" onClick={() => show({ agent: undefined })}>
          Whole fleet
        </Button>
      )}
      <Choice<string> label="Span" value={hours} options={spans} onChange={(span) => show({ hours: span })} />
    </>
  );
  return (
    <Page title="Fleet" note={halt ? <Badge>{halt}</Badge> : name} actions={query.data && <Orders halt={halt} />}>
      <Loaded query={query}>
        {(fleet) =>
          fleet.agents.length === 0 ? (
            <Empty icon={Bot} title="No agents yet">
              <p>
                Define them with <code>qualm fleet apply FILE</code>. Until then, each appears with its first step.
              </p>
            </Empty>
          ) : (
            <>
              <Totals {...fleet} />
              <div class="columns">
                <div class="stack wide">
                  <Card title="Affect" note={agent ?? "highest in the fleet"} actions={chartActions}>
                    <AffectChart {...fleet.affect} />
                  </Card>
                  <Agents agents={fleet.agents} onSelect={(selected) => show({ agent: selected })} />
                  <LiveEvents />
                </div>
                <div class="stack wide">
                  <Breakers breakers={fleet.breakers} />
                  <Scars scars={fleet.scars} count={fleet.scarCount} />
                </div>
              </div>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Totals({ agents, breakers, scarCount }: FleetOverview): JSX.Element {
  const runs = agents.flatMap((agent) => agent.runs);
  const waiting = runs.filter(({ status }) => status === "waiting").length;
  return (
    <Stats
      items={[
        ["Agents", agents.length],
        ["Running", runs.length - waiting],
        ["Waiting", waiting],
        ["Open breakers", breakers.length],
        ["Scars", scarCount],
      ]}
    />
  );
}

function AffectChart({ times, fear, frustration, regret }: FleetOverview["affect"]): JSX.Element {
  return (
    <Chart
      label="Fear, frustration and regret over time"
      times={times}
      format={(level) => level.toFixed(2)}
      series={[
        { name: "Fear", tone: "bad", values: fear },
        { name: "Frustration", tone: "warn", values: frustration },
        { name: "Regret", tone: "info", values: regret },
      ]}
    />
  );
}

function LiveEvents(): JSX.Element {
  const events = useStore(recentEvents).slice(0, mostEventsShown);
  return (
    <Card title="Activity" note="since you opened the console">
      {events.length === 0 && <p class="card-note">Nothing has happened yet.</p>}
      {events.map((event) => (
        <a key={event.position} class="event" href={linkTo("incident", undefined, { at: event.position })}>
          <EventRow event={event} />
        </a>
      ))}
    </Card>
  );
}
