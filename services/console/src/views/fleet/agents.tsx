import type { AgentRow } from "@qualm/runtime/views";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { linkTo } from "../../data/route.ts";
import { Button, Field } from "../../ui/controls.tsx";
import { counted, duration, percent } from "../../ui/format.ts";
import { useKeys } from "../../ui/keys.ts";
import { Card } from "../../ui/layout.tsx";
import { Badge, Level, Meter, Sparkline } from "../../ui/marks.tsx";
import { Orders } from "./orders.tsx";

const rowsAtFirst = 25;
/** Those that need a person come first. Within a state the order is by name, so that rows hold still under a click. */
const states = ["tripped", "waiting", "stopped", "paused", "running", "idle"];

function stateOf({ halt, runs, hasOpenBreaker }: AgentRow): string {
  if (halt || hasOpenBreaker) return halt ?? "tripped";
  return runs.some(({ status }) => status === "waiting") ? "waiting" : runs.length > 0 ? "running" : "idle";
}

export function Agents({ agents, onSelect }: { agents: AgentRow[]; onSelect(agent: string): void }): JSX.Element {
  const [filter, setFilter] = useState("");
  const [shown, setShown] = useState(rowsAtFirst);
  useKeys({ "/": () => document.getElementById("filter")?.focus() });
  const rank = (agent: AgentRow): number => Math.min(states.indexOf(stateOf(agent)), states.indexOf("running"));
  const matching = agents
    .filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()))
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
  const search = (
    <Field id="filter" label="Filter agents" isBare placeholder="Filter" value={filter} onInput={setFilter} />
  );
  return (
    <Card title="Agents" actions={search}>
      <table>
        <thead>
          <tr>
            <th>Agent</th>
            <th>State</th>
            <th>Fear</th>
            <th class="roomy">Frustration</th>
            <th class="roomy">Trend</th>
            <th class="roomy" title="The share of its last 100 verdicts that needed no person">
              Autonomy
            </th>
            <th class="roomy" title="Of the unfinished run that is nearest to a limit">
              Budget
            </th>
            <th>
              <span class="unseen">Orders</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {matching.slice(0, shown).map((agent) => (
            <Row key={agent.name} agent={agent} onSelect={() => onSelect(agent.name)} />
          ))}
        </tbody>
      </table>
      {matching.length === 0 && <p class="card-note">No agent's name contains that.</p>}
      {matching.length > shown && (
        <Button look="quiet" onClick={() => setShown(shown * 4)}>
          Show more of {counted(matching.length, "agent")}
        </Button>
      )}
    </Card>
  );
}

function Row({ agent, onSelect }: { agent: AgentRow; onSelect(): void }): JSX.Element {
  const { name, role, halt, fear, frustration, trend, autonomy, budget } = agent;
  const state = stateOf(agent);
  return (
    <tr>
      <td class="main-cell">
        <a href={linkTo("runs", undefined, { agent: name })} title={role}>
          {name}
        </a>
      </td>
      <td>
        <Badge tone={state === "tripped" ? "bad" : undefined}>{state}</Badge>
      </td>
      <td>
        <Level value={fear} tone="bad" />
      </td>
      <td class="roomy">
        <Level value={frustration} tone="warn" />
      </td>
      <td class="roomy">
        <Button look="quiet" label={`Chart the affect of ${name}`} onClick={onSelect}>
          <Sparkline levels={trend} />
        </Button>
      </td>
      <td class="roomy">{percent(autonomy)}</td>
      <td class="roomy">{budget ? <BudgetUse {...budget} /> : <span class="soft">–</span>}</td>
      <td>
        <div class="actions tight">
          <Orders agent={name} halt={halt} />
        </div>
      </td>
    </tr>
  );
}

function BudgetUse({ measure, spent, limit }: NonNullable<AgentRow["budget"]>): JSX.Element {
  const share = spent / limit;
  const text = {
    steps: `${spent}/${limit} steps`,
    tokens: `${percent(share)} of tokens`,
    milliseconds: `${percent(share)} of ${duration(limit)}`,
  }[measure];
  return <Meter share={share} text={text} tone={share > 0.8 ? "warn" : "info"} />;
}
