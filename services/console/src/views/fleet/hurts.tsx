import type { FleetOverview, ScarSpread } from "@qualm/runtime/views";
import { ArrowRight } from "lucide-preact";
import type { JSX } from "preact";
import { post } from "../../data/api.ts";
import { linkTo } from "../../data/route.ts";
import { useRights } from "../../data/session.ts";
import { Action } from "../../ui/controls.tsx";
import { percent } from "../../ui/format.ts";
import { Ago, Card } from "../../ui/layout.tsx";
import { Badge, Meter, Story } from "../../ui/marks.tsx";

const mostFlinchesShown = 6;

export function Breakers({ breakers }: Pick<FleetOverview, "breakers">): JSX.Element {
  const { mayApprove } = useRights();
  return (
    <Card title="Breakers">
      {breakers.length === 0 && <p class="card-note">All are closed.</p>}
      <ul class="rows">
        {breakers.map(({ breaker, state, reason, openedAt }, index) => (
          <li key={index} class="stack">
            <div class="line">
              <Badge>{state}</Badge>
              <b class="grow mono">{breaker}</b>
              {mayApprove && (
                <Action look="quiet" act={() => post("breakers/reset", { breaker })} done={`Closed ${breaker}.`}>
                  Reset
                </Action>
              )}
            </div>
            <p>
              {reason} <Ago at={openedAt} />
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Scars({ scars, count }: { scars: ScarSpread[]; count: number }): JSX.Element {
  return (
    <Card
      title="Scars"
      note={count > scars.length ? `the strongest ${scars.length} of ${count}` : "and who has flinched"}
    >
      {scars.length === 0 && <p class="card-note">Nothing has hurt this fleet lately.</p>}
      <ul class="rows">
        {scars.map((scar) => (
          <Scar key={scar.id} {...scar} />
        ))}
      </ul>
    </Card>
  );
}

function Scar({ id, agent, run, story, strength, flinches }: ScarSpread): JSX.Element {
  const confirm = {
    title: "Forgive the scar",
    text: "Actions like this one will no longer be held back because of it.",
  };
  const { mayApprove } = useRights();
  return (
    <li class="stack">
      <div class="line wrapped">
        <a class="badge bad" href={linkTo("incident", undefined, { run })}>
          {agent}
        </a>
        {flinches.length > 0 && <ArrowRight size={13} class="soft" aria-label="has made these flinch" />}
        {flinches.slice(0, mostFlinchesShown).map((flinch) => (
          <a key={flinch.agent} class="badge warn" href={linkTo("runs", flinch.run)}>
            {flinch.agent}
          </a>
        ))}
        {flinches.length > mostFlinchesShown && <span class="soft">and more</span>}
      </div>
      <Story text={story} />
      <div class="line">
        <Meter share={strength} text={`${percent(strength)} strong`} tone="bad" />
        <span class="grow" />
        {mayApprove && (
          <Action look="quiet" act={() => post("scars/forgive", { id })} done="Forgave the scar." confirm={confirm}>
            Forgive
          </Action>
        )}
      </div>
    </li>
  );
}
