import type { Inbox, InboxItem } from "@qualm/runtime/views";
import { CircleCheck } from "lucide-preact";
import { createContext, type JSX } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Query } from "../../data/query.ts";
import { linkTo, type Route, replace } from "../../data/route.ts";
import { useRights } from "../../data/session.ts";
import { Recovery, stakesOf } from "../../ui/call.tsx";
import { Button } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { useKeys } from "../../ui/keys.ts";
import { Ago, Page } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { GroupAnswer } from "./answer.tsx";
import { Question } from "./question.tsx";

export const OpenQuestions = createContext<Query<Inbox>>({ reload() {} });

export function InboxView({ id }: Route): JSX.Element {
  const query = useContext(OpenQuestions);
  const count = query.data?.groups.flat().length;
  return (
    <Page title="Inbox" note={count ? `${count}${query.data?.isCutShort ? "+" : ""} waiting` : ""} isFlush>
      <Loaded query={query}>{({ groups }) => <Questions groups={groups} id={id} reload={query.reload} />}</Loaded>
    </Page>
  );
}

function Questions({ groups, id, reload }: { groups: InboxItem[][]; id?: string; reload(): void }): JSX.Element {
  const [batch, setBatch] = useState<InboxItem[]>();
  const { mayApprove } = useRights();
  const items = groups.flat();
  // A question that was named and is gone is not replaced by another, which a key meant for it would then answer.
  const selected = id === undefined ? items[0] : items.find((item) => item.id === id);
  const index = selected ? items.indexOf(selected) : -1;
  const open = (item: InboxItem | undefined): void => replace(linkTo("inbox", item?.id));
  const move = (by: number): void => open(items[index + by] ?? selected ?? items[0]);
  const moveOn = (answered: InboxItem[]): void => {
    const isLeft = (item: InboxItem): boolean => !answered.some((each) => each.id === item.id);
    open(items.slice(index + 1).find(isLeft) ?? items.findLast(isLeft));
    reload();
  };
  useKeys({ j: () => move(1), k: () => move(-1) });
  useLayoutEffect(() => {
    document.querySelector(".request[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    // On a phone the list stands alone, and nothing is opened unasked.
    if (id === undefined && selected && document.querySelector(".detail")?.checkVisibility()) open(selected);
  }, [selected?.id, id]);

  if (items.length === 0) {
    return (
      <Empty icon={CircleCheck} title="Nothing is waiting">
        <p>When an agent wants to do something that can't be taken back, its question appears here.</p>
      </Empty>
    );
  }
  return (
    <div class={id === undefined ? "inbox" : "inbox opened"}>
      <nav class="requests" aria-label="Questions">
        {groups.map((group) => (
          <div key={group[0]?.id} class="request-group">
            {group.length > 1 && (
              <div class="line group-head">
                <span class="grow soft">{counted(group.length, "like request")}</span>
                {mayApprove && (
                  <Button look="quiet" onClick={() => setBatch(group)}>
                    Answer all…
                  </Button>
                )}
              </div>
            )}
            {group.map((item) => (
              <Request key={item.id} item={item} isSelected={item === selected} />
            ))}
          </div>
        ))}
      </nav>
      <div class="detail">
        {selected ? (
          <Question key={selected.id} item={selected} onAnswered={() => moveOn([selected])} />
        ) : (
          <Empty icon={CircleCheck} title="This question is no longer open">
            <p>It has been answered, or its run has moved on.</p>
            <Button onClick={() => open(undefined)}>Show those that wait</Button>
          </Empty>
        )}
      </div>
      {batch && <GroupAnswer items={batch} onAnswered={() => moveOn(batch)} onClose={() => setBatch(undefined)} />}
    </div>
  );
}

function Request({ item, isSelected }: { item: InboxItem; isSelected: boolean }): JSX.Element {
  const [gravest] = stakesOf(item.kind === "plan" ? item.later.flatMap(({ effects = [] }) => effects) : item.effects);
  return (
    <a class="request" href={linkTo("inbox", item.id)} aria-current={isSelected}>
      <span class="line">
        <b class="clipped">{item.agent}</b>
        {gravest && <Recovery effect={gravest} />}
        <span class="grow" />
        <Ago at={item.requestedAt} />
      </span>
      <span class="mono clipped">{item.title.slice(0, 200)}</span>
    </a>
  );
}
