import type { RunSummary } from "@qualm/runtime";
import { ListTree, Plus } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { withQuery } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { go, linkTo, type Route } from "../../data/route.ts";
import { useRights } from "../../data/session.ts";
import { Button, Choice } from "../../ui/controls.tsx";
import { focusMoves, useKeys } from "../../ui/keys.ts";
import { Ago, Page } from "../../ui/layout.tsx";
import { Badge } from "../../ui/marks.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { RunView } from "./run.tsx";
import { StartRun } from "./start.tsx";

const statuses = [
  [undefined, "All"],
  ["running", "Running"],
  ["waiting", "Waiting"],
  ["needs_attention", "Needs attention"],
] as const;

export function RunsView(route: Route): JSX.Element {
  return route.id === undefined ? <RunList {...route} /> : <RunView key={route.id} run={route.id} />;
}

function RunList({ parameters: { agent, status, cursor } }: Route): JSX.Element {
  const route = withQuery("runs", { agent, status, cursor, limit: 50 });
  const query = useQuery<{ items: RunSummary[]; next?: string }>(route, /^(?:run|approval)\./);
  const [isStarting, setStarting] = useState(false);
  const { isAdmin } = useRights();
  const show = (changes: object): void => go(linkTo("runs", undefined, { agent, status, ...changes }));
  useKeys({ n: isAdmin && (() => setStarting(true)), ...focusMoves(".run-row") });
  const actions = (
    <>
      <Choice<string | undefined>
        label="Status"
        value={status}
        options={statuses}
        onChange={(wanted) => show({ status: wanted })}
      />
      {isAdmin && (
        <Button look="primary" icon={Plus} shortcut="N" onClick={() => setStarting(true)}>
          Start a run
        </Button>
      )}
    </>
  );
  return (
    <Page title="Runs" note={agent && `of ${agent}`} actions={actions} isFlush>
      <Loaded query={query}>
        {({ items, next }) => (
          <div class="run-list">
            {items.length === 0 && (
              <Empty icon={ListTree} title={agent || status ? "No runs match" : "No runs yet"}>
                <p>
                  {next
                    ? "None of the latest does. There are older ones to look through."
                    : "Each plan, goal or session is a run."}
                </p>
              </Empty>
            )}
            {items.map((run) => (
              <a key={run.run} class="run-row" href={linkTo("runs", run.run)}>
                <span>
                  <Badge>{run.status}</Badge>
                </span>
                <b class="clipped">{run.name ?? "Unnamed"}</b>
                <span class="clipped roomy">{run.agent}</span>
                <span class="mono soft clipped roomy">{run.run}</span>
                <Ago at={run.startedAt} />
              </a>
            ))}
            {next && (
              <Button look="quiet" onClick={() => show({ cursor: next })}>
                Older runs
              </Button>
            )}
          </div>
        )}
      </Loaded>
      {isStarting && <StartRun onClose={() => setStarting(false)} />}
    </Page>
  );
}
