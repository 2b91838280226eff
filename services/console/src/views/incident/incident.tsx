import type { ReplayReport } from "@qualm/runtime";
import type { Scene, Track } from "@qualm/runtime/views";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { withQuery } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { go, linkTo, type Route } from "../../data/route.ts";
import { useRights } from "../../data/session.ts";
import { Button } from "../../ui/controls.tsx";
import { EventRow } from "../../ui/event-row.tsx";
import { Card, Page } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { useTask } from "../../ui/task.ts";
import { Scrubber } from "./scrubber.tsx";
import { Standing } from "./standing.tsx";
import { WhatIf } from "./what-if.tsx";

const marginOfLink = 200;

export function IncidentView({ parameters: { run, at, from, to } }: Route): JSX.Element {
  const round = at === undefined ? {} : { from: Math.max(1, Number(at) - marginOfLink), to: Number(at) + marginOfLink };
  const query = useQuery<Track>(withQuery("views/track", from === undefined ? { run, ...round } : { from, to }));
  const latest = (): void => {
    go(linkTo("incident"));
    query.reload();
  };
  return (
    <Page title="Incident" note={run && `round run ${run}`} actions={<Button onClick={latest}>Latest events</Button>}>
      <Loaded query={query}>
        {(track) => <Replay track={track} start={at === undefined ? track.focus : Number(at)} />}
      </Loaded>
    </Page>
  );
}

function Replay({ track, start }: { track: Track; start: number }): JSX.Element {
  const [wanted, setPosition] = useState(start);
  useEffect(() => setPosition(start), [start]);
  const position = Math.min(track.to, Math.max(track.from, wanted));
  const scene = useQuery<Scene>(withQuery("views/scene", { position }));
  const whatIf = useTask<ReplayReport>();
  const { isAdmin } = useRights();
  const changed = whatIf.result?.changed ?? [];
  return (
    <>
      <Scrubber
        track={track}
        position={position}
        at={scene.data?.event.at}
        changed={changed.map((decision) => decision.position)}
        onMove={setPosition}
        onZoom={(from, to) => go(linkTo("incident", undefined, { from, to, at: position }))}
      />
      <div class="columns">
        <div class="stack wide">
          <Card title="Events">
            <Loaded query={scene}>
              {({ nearby, event }) =>
                nearby.map((line) => (
                  <button
                    key={line.position}
                    type="button"
                    class={line.position > event.position ? "event future" : "event"}
                    aria-current={line.position === event.position}
                    onClick={() => setPosition(line.position)}
                  >
                    <EventRow event={line} />
                  </button>
                ))
              }
            </Loaded>
          </Card>
          {isAdmin && <WhatIf track={track} task={whatIf} onPick={setPosition} />}
        </div>
        {scene.data && <Standing {...scene.data} />}
      </div>
    </>
  );
}
