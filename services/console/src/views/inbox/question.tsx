import type { ApprovalContext, InboxItem, Preview } from "@qualm/runtime/views";
import { ChevronLeft, FlaskConical } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { path, post } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { linkTo } from "../../data/route.ts";
import { useRights } from "../../data/session.ts";
import { Call, Effects, Reasons, stakesOf } from "../../ui/call.tsx";
import { Button } from "../../ui/controls.tsx";
import { Diff } from "../../ui/diff.tsx";
import { linesOfDiff } from "../../ui/diff-lines.ts";
import { percent } from "../../ui/format.ts";
import { useKeys } from "../../ui/keys.ts";
import { Ago, Section } from "../../ui/layout.tsx";
import { Badge, Story } from "../../ui/marks.tsx";
import { Loading, Problem } from "../../ui/states.tsx";
import { useTask } from "../../ui/task.ts";
import { AnswerBar } from "./answer.tsx";

const headlines: Record<InboxItem["kind"], string> = {
  step: "wants to run this",
  plan: "wants its plan reviewed",
  veto: "is about to run this",
  "unknown-outcome": "may or may not have run this",
};

export function Question({ item, onAnswered }: { item: InboxItem; onAnswered(): void }): JSX.Element {
  const { id, run, agent, workspace, kind, claim, until, later } = item;
  const { data: context, error } = useQuery<ApprovalContext>(path`views/inbox/${id}`);
  const { mayApprove } = useRights();
  const stakes = kind === "plan" ? [] : stakesOf(item.effects);
  const otherScars = context?.scars.filter(({ story }) => !item.reasons.some((reason) => reason.includes(story))) ?? [];
  const isForScar = context !== undefined && context.scars.length > otherScars.length;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must be reachable by keyboard */}
      <article class="question" tabIndex={0}>
        <a class="back" href={linkTo("inbox")}>
          <ChevronLeft size={14} /> All questions
        </a>
        <header>
          <h2>
            {agent} <span class="soft">{headlines[kind]}</span>
          </h2>
          <p class="facts">
            <a href={linkTo("runs", run)}>{context?.purpose ?? run}</a>
            <span>{workspace}</span>
            <Ago at={item.requestedAt} />
          </p>
        </header>
        {until && <p class="notice info">It runs at {new Date(until).toLocaleString()} unless it is rejected.</p>}
        {kind !== "plan" && <Call call={item} />}
        <Section title={isForScar ? "Why you are asked: it resembles a scar" : "Why you are asked"}>
          <div class="notice warn stack">
            <Reasons reasons={item.reasons} />
          </div>
        </Section>
        {claim && (
          <Section title={`What the agent says (${percent(claim.confidence)} sure, unverified)`}>
            <blockquote>
              <p>{claim.reason}</p>
              <p class="soft">It expects: {claim.expected}</p>
            </blockquote>
          </Section>
        )}
        {stakes.length > 0 && (
          <Section title="What is at stake">
            <Effects effects={stakes} workspace={workspace} />
          </Section>
        )}
        {context?.canPreview && mayApprove && <Changes item={item} />}
        {later.length > 0 && (
          <Section title={kind === "plan" ? "The plan" : "Later steps that will ask too"}>
            {later.map((call) => (
              <div key={call.step} class="stack">
                <Call call={call} />
                {stakesOf(call.effects).length > 0 && (
                  <Effects effects={stakesOf(call.effects)} workspace={workspace} />
                )}
              </div>
            ))}
          </Section>
        )}
        {otherScars.length > 0 && (
          <Section title="Related scars">
            <Reasons reasons={otherScars.map(({ story }) => story)} />
          </Section>
        )}
        {context && kind !== "plan" && <PastAnswers {...context} />}
        <Problem error={error} />
      </article>
      <AnswerBar item={item} onAnswered={onAnswered} />
    </>
  );
}

/** Comparing a file runs nothing. Code that nobody has approved is tried out only when a person asks for that. */
function Changes({ item: { id, tool } }: { item: InboxItem }): JSX.Element {
  const { result, error, isBusy, start } = useTask<Preview>();
  const preview = (): void => start(() => post(path`views/inbox/${id}/preview`));
  useEffect(() => void (tool === "fs.write" && preview()), []);
  useKeys({ p: preview });
  const where = tool === "sql" ? "in a transaction that is rolled back" : "offline, on a copy of the workspace";
  return (
    <Section title="What would change">
      {isBusy && <Loading />}
      {error && <p class="soft">{error.message}</p>}
      {result?.diff && <Diff lines={linesOfDiff(result.diff)} />}
      {result && <p class="soft">{`${result.diff ? "" : "Nothing changed. "}${result.caveat ?? ""}`}</p>}
      {!isBusy && !result && !error && (
        <div class="line">
          <Button icon={FlaskConical} shortcut="P" onClick={preview}>
            Try it out
          </Button>
          <span class="soft">It runs {where}.</span>
        </div>
      )}
    </Section>
  );
}

function PastAnswers({ similar, trust }: ApprovalContext): JSX.Element {
  return (
    <Section
      title="Similar past answers"
      actions={trust && similar.length > 0 && <span class="soft">Trust puts a yes at {percent(trust.p)}</span>}
    >
      {similar.length === 0 ? (
        <p class="soft">Nobody has been asked anything like this.</p>
      ) : (
        <ul class="rows boxed">
          {similar.map(({ action, approver, approved, reason, at, times }, index) => (
            <li key={index}>
              <div class="grow">
                <p class="mono">{action}</p>
                <Story text={`${approver}${times > 1 ? `, ${times} times` : ""}${reason ? `: ${reason}` : ""}`} />
              </div>
              <Ago at={at} />
              <Badge>{approved ? "approved" : "rejected"}</Badge>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
