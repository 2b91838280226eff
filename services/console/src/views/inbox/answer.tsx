import type { InboxItem } from "@qualm/runtime/views";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { path, post } from "../../data/api.ts";
import { linkTo } from "../../data/route.ts";
import { useRights } from "../../data/session.ts";
import { Call, Effects, stakesOf } from "../../ui/call.tsx";
import { Button, Choice, Dialog, Field } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { useKeys } from "../../ui/keys.ts";
import { Section } from "../../ui/layout.tsx";
import { useTask } from "../../ui/task.ts";
import { announce } from "../../ui/toasts.tsx";

type Verb = "approve" | "reject";

const pastTense = { approve: "Approved", reject: "Rejected" };
/** A second tap or key press that was meant for the last question must not land on this one. */
const unanswerableMs = 400;

function answer({ id }: InboxItem, verb: Verb, reason: string, more: object = {}): Promise<unknown> {
  return post(path`approvals/${id}/${verb}`, { reason: reason.trim() || undefined, ...more });
}

export function AnswerBar({ item, onAnswered }: { item: InboxItem; onAnswered(): void }): JSX.Element {
  const { mayApprove } = useRights();
  const [reason, setReason] = useState("");
  const [isArmed, setArmed] = useState(false);
  const task = useTask(({ message }) => announce({ text: message, isError: true }));
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), unanswerableMs);
    return () => clearTimeout(timer);
  }, []);

  const disabled = !mayApprove || !isArmed || task.isBusy;
  const give = (verb: Verb, more?: object) => (): void =>
    task.start(async () => {
      await answer(item, verb, reason, more);
      const link = { href: linkTo("runs", item.run), label: "See the run" };
      announce({ text: `${pastTense[verb]} ${item.agent}'s request.`, link });
      onAnswered();
    });
  useKeys({
    a: !disabled && give("approve"),
    r: !disabled && give("reject"),
    e: () => document.getElementById("reason")?.focus(),
  });
  const leaveField = (event: Event): void => {
    event.preventDefault();
    document.getElementById("reason")?.blur();
  };

  if (!mayApprove) return <p class="answer-bar soft">Only an approver or an admin can answer.</p>;
  const isUnknown = item.kind === "unknown-outcome";
  return (
    <form class="answer-bar" onSubmit={leaveField} onKeyDown={(event) => event.key === "Escape" && leaveField(event)}>
      <Field id="reason" label="Reason" isBare placeholder="Reason (optional)" value={reason} onInput={setReason} />
      <Button shortcut="R" disabled={disabled} onClick={give("reject")}>
        Reject
      </Button>
      {isUnknown && (
        <Button disabled={disabled} onClick={give("approve", { done: true })}>
          It took effect
        </Button>
      )}
      {item.kind !== "plan" && item.later.length > 0 && (
        <Button disabled={disabled} onClick={give("approve", { wholePlan: true })}>
          Approve whole plan
        </Button>
      )}
      <Button look="primary" shortcut="A" disabled={disabled} onClick={give("approve")}>
        {isUnknown ? "Run it again" : "Approve"}
      </Button>
    </form>
  );
}

interface GroupProps {
  /** As they stood when the dialog was opened: a request that joins the group later is not answered unseen. */
  items: InboxItem[];
  onAnswered(): void;
  onClose(): void;
}

export function GroupAnswer({ items, onAnswered, onClose }: GroupProps): JSX.Element {
  const [verb, setVerb] = useState<Verb>("approve");
  const [reason, setReason] = useState("");
  const act = async (): Promise<void> => {
    const failures: Error[] = [];
    for (const item of items) await answer(item, verb, reason).catch((error: Error) => failures.push(error));
    const done = `${pastTense[verb]} ${counted(items.length - failures.length, "request")}.`;
    const failed = failures[0] ? ` ${failures.length} failed: ${failures[0].message}` : "";
    announce({ text: done + failed, isError: failures.length > 0 });
    onAnswered();
  };
  const options = [
    ["approve", "Approve"],
    ["reject", "Reject"],
  ] as const;
  const label = `${verb === "approve" ? "Approve" : "Reject"} all ${items.length}`;
  return (
    <Dialog title={`Answer ${counted(items.length, "request")}`} onClose={onClose} submit={{ label, act }}>
      <div class="line">
        <Choice label="Answer" value={verb} options={options} onChange={setVerb} />
        <Field label="Reason" isBare placeholder="Reason (optional)" value={reason} onInput={setReason} />
      </div>
      {items.map((item) => (
        <Section key={item.id} title={`${item.agent} in ${item.workspace}`}>
          <Call call={item} />
          <Effects effects={stakesOf(item.effects)} workspace={item.workspace} />
        </Section>
      ))}
    </Dialog>
  );
}
