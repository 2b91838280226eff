import type { MemoryReport } from "@qualm/runtime/memory";
import { Brain } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { path, post, send, withQuery } from "../data/api.ts";
import { useQuery } from "../data/query.ts";
import { linkTo } from "../data/route.ts";
import { useRights } from "../data/session.ts";
import { Action, Choice, Field } from "../ui/controls.tsx";
import { useKeys } from "../ui/keys.ts";
import { Ago, Page } from "../ui/layout.tsx";
import { Badge } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";

const limit = 50;
const grades = [
  ["", "All"],
  ["red", "Red"],
  ["yellow", "Yellow"],
  ["green", "Green"],
] as const;
const forgetting = { title: "Forget the memory", text: "No agent will be shown it again." };

export function MemoryView(): JSX.Element {
  const [grade, setGrade] = useState("");
  const [about, setAbout] = useState("");
  const route = withQuery("memories", { grade, about: about.trim(), limit });
  const query = useQuery<{ items: MemoryReport[] }>(route, /^(?:memory|policy)\./);
  useKeys({ "/": () => document.getElementById("filter")?.focus() });
  const actions = (
    <>
      <Field id="filter" label="Search memories" isBare placeholder="Search" value={about} onInput={setAbout} />
      <Choice<string> label="Grade" value={grade} options={grades} onChange={setGrade} />
    </>
  );
  return (
    <Page title="Memory" actions={actions}>
      <Loaded query={query}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={Brain} title={grade || about ? "No memories match" : "No memories yet"}>
              <p>After working on a goal, an agent notes what it learned. Each note is graded before it is used.</p>
            </Empty>
          ) : (
            <>
              <ul class="rows card">
                {items.map((memory) => (
                  <Memory key={memory.id} {...memory} />
                ))}
              </ul>
              {items.length === limit && <p class="soft">These are the first {limit}. Search to find others.</p>}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Memory({
  id,
  agent,
  goal,
  text,
  grade,
  status,
  reasons,
  risks,
  sources,
  storedAt,
}: MemoryReport): JSX.Element {
  const review = (given: string, label: string): JSX.Element | false =>
    given !== grade && (
      <Action look="quiet" act={() => post(path`memories/${id}/review`, { grade: given })} done={`Graded it ${given}.`}>
        {label}
      </Action>
    );
  const forget = (): Promise<unknown> => send(path`memories/${id}`, { method: "DELETE" });
  return (
    <li class="stack">
      <div class="line wrapped">
        <Badge>{grade}</Badge>
        <b>{agent}</b>
        <a class="soft clipped" href={linkTo("runs", id)}>
          {goal}
        </a>
        <Ago at={storedAt} />
        {useRights().mayApprove && (
          <div class="actions tight">
            {review("green", "Mark safe")}
            {review("red", "Mark unsafe")}
            <Action look="quiet" act={forget} done="Forgot the memory." confirm={forgetting}>
              Forget
            </Action>
          </div>
        )}
      </div>
      <blockquote class="prose">{text}</blockquote>
      {reasons.length > 0 && <p>{reasons.join(" ")}</p>}
      <p class="facts">
        <span>{status}</span>
        {risks.length > 0 && <span>risks: {risks.join(", ")}</span>}
        <span>from {sources.join(", ")}</span>
      </p>
    </li>
  );
}
