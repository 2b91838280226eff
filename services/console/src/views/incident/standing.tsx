import type { Scene } from "@qualm/runtime/views";
import type { JSX } from "preact";
import { linkTo } from "../../data/route.ts";
import { counted, textOf } from "../../ui/format.ts";
import { Card } from "../../ui/layout.tsx";
import { Badge, Level, Story } from "../../ui/marks.tsx";

const mostSteps = 8;

/** How the event's run and the fleet stood just after it. */
export function Standing({ event, run, policy, troubled, scars, scarCount, breakers }: Scene): JSX.Element {
  const firstStep = Math.max(0, (run?.steps.findIndex(({ id }) => id === event.step) ?? 0) - mostSteps / 2);
  return (
    <div class="stack wide">
      <Card title={event.type} note={event.agent}>
        {event.summary && <p class="card-text">{event.summary}</p>}
        <details class="card-text">
          <summary class="soft">All of its data</summary>
          <pre>{textOf(event.data)}</pre>
        </details>
      </Card>
      {run && (
        <Card
          title={<a href={linkTo("runs", run.run)}>Its run then</a>}
          note={run.agent}
          actions={<Badge>{run.status}</Badge>}
        >
          <ul class="rows">
            {run.steps.slice(firstStep, firstStep + mostSteps).map(({ id, action, status }) => (
              <li key={id}>
                <span class="grow mono clipped">{action}</span>
                <Badge>{status}</Badge>
              </li>
            ))}
          </ul>
        </Card>
      )}
      <Card title="The fleet then" note={`policy version ${policy}, ${counted(scarCount, "scar")}`}>
        {troubled.length + scars.length + breakers.length === 0 && (
          <p class="card-note">Calm, with no scars and no open breakers.</p>
        )}
        <ul class="rows">
          {troubled.map(({ agent, fear, frustration }) => (
            <li key={agent}>
              <b class="grow clipped">{agent}</b>
              <span class="soft">{fear >= frustration ? "fear" : "frustration"}</span>
              <Level value={Math.max(fear, frustration)} tone={fear >= frustration ? "bad" : "warn"} />
            </li>
          ))}
          {breakers.map(({ breaker, state, reason }, index) => (
            <li key={index}>
              <p class="grow">
                <code>{breaker}</code> {reason}
              </p>
              <Badge>{state}</Badge>
            </li>
          ))}
          {scars.map(({ id, story }) => (
            <li key={id}>
              <Story text={story} />
            </li>
          ))}
        </ul>
      </Card>
    </div>
  );
}
