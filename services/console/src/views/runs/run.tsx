import type { RunPage } from "@qualm/runtime/views";
import { Ban, History, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { path, post } from "../../data/api.ts";
import { go, linkTo } from "../../data/route.ts";
import { useRights } from "../../data/session.ts";
import { Action, Button } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { focusMoves, useKeys } from "../../ui/keys.ts";
import { Ago, Card, Page } from "../../ui/layout.tsx";
import { Badge, toneOf } from "../../ui/marks.tsx";
import { Loaded } from "../../ui/states.tsx";
import { isOver, Timeline, useRun } from "./timeline.tsx";
import { Leftovers, UndoRun } from "./undo.tsx";

const cancelling = { title: "Cancel the run", text: "It stops, and what it has done so far is rolled back." };

export function RunView({ run }: { run: string }): JSX.Element {
  const { query, setOffset } = useRun(run);
  const [isUndoing, setUndoing] = useState(false);
  const { mayApprove } = useRights();
  const mayUndo = mayApprove && query.data !== undefined && isOver(query.data);
  useKeys({ u: mayUndo && (() => setUndoing(true)), ...focusMoves(".step > summary") });
  const actions = query.data && (
    <>
      <Button icon={History} onClick={() => go(linkTo("incident", undefined, { run }))}>
        Replay
      </Button>
      {mayUndo && (
        <Button icon={Undo2} shortcut="U" onClick={() => setUndoing(true)}>
          Undo…
        </Button>
      )}
      {mayApprove && !mayUndo && (
        <Action icon={Ban} act={() => post(path`runs/${run}/cancel`)} done="The run is stopping." confirm={cancelling}>
          Cancel…
        </Action>
      )}
    </>
  );
  return (
    <Page title={<a href={linkTo("runs")}>Runs</a>} note={<span class="mono roomy">/ {run}</span>} actions={actions}>
      <Loaded query={query}>
        {(page) => (
          <>
            <Heading {...page} />
            <Card title="Timeline" note={counted(page.stepCount, "step")}>
              <Timeline page={page} setOffset={setOffset} />
            </Card>
            {isUndoing && <UndoRun run={run} workspace={page.workspace} onClose={() => setUndoing(false)} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Heading(page: RunPage): JSX.Element {
  const { name, status, agent, workspace, startedAt, parent, spent, reason, approval, left } = page;
  return (
    <div class="stack run-heading">
      <div class="line">
        <h2>{name ?? "Unnamed run"}</h2>
        <Badge>{status}</Badge>
      </div>
      <p class="facts">
        <a href={linkTo("runs", undefined, { agent })}>{agent}</a>
        {parent && <a href={linkTo("runs", parent)}>delegated by {parent}</a>}
        <span>{workspace}</span>
        {spent.tokens > 0 && <span>{counted(spent.tokens, "token")}</span>}
        <Ago at={startedAt} />
      </p>
      {reason && <p class={`notice prose ${toneOf(status)}`}>{reason}</p>}
      {approval && (
        <p class="notice warn">
          It waits for a person. <a href={linkTo("inbox", approval)}>Open the question</a>
        </p>
      )}
      <Leftovers title="Not taken back" left={left} workspace={workspace} />
    </div>
  );
}
