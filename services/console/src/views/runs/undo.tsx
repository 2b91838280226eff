import type { Leftover } from "@qualm/core";
import type { UndoReport } from "@qualm/runtime";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { path, post } from "../../data/api.ts";
import { Dialog, Field } from "../../ui/controls.tsx";
import { Diff } from "../../ui/diff.tsx";
import { linesOfDiff, reversed } from "../../ui/diff-lines.ts";
import { counted, shortResource } from "../../ui/format.ts";
import { Section } from "../../ui/layout.tsx";
import { Loading, Problem } from "../../ui/states.tsx";
import { type Task, useTask } from "../../ui/task.ts";
import { announce } from "../../ui/toasts.tsx";

function useUndoPreview(run: string, step?: string): Task<UndoReport> {
  const task = useTask<UndoReport>();
  useEffect(() => task.start(() => post(path`runs/${run}/undo`, { dryRun: true, step })), []);
  return task;
}

export function UndoRun({ run, workspace, onClose }: { run: string; workspace: string; onClose(): void }): JSX.Element {
  const { result: preview, error } = useUndoPreview(run);
  const [harm, setHarm] = useState("");
  const act = async (): Promise<void> => {
    const { undone, refused } = await post<UndoReport>(path`runs/${run}/undo`, { harm: harm.trim() || undefined });
    const left = refused.length > 0 ? ` ${counted(refused.length, "change")} could not be taken back.` : "";
    announce({ text: `Undid ${counted(undone.length, "step")}.${left}`, isError: refused.length > 0 });
  };
  const disabled = !preview || (preview.undone.length === 0 && !harm.trim());
  return (
    <Dialog title="Undo this run" onClose={onClose} submit={{ label: "Undo", act, disabled }}>
      {!preview && !error && <Loading />}
      <Problem error={error} />
      {preview?.undone.length === 0 && <p class="soft">There is nothing that an undo would change.</p>}
      {preview?.undone.map(({ step, restored, compensation, diff }) => (
        <Section key={step} title={`Step ${step}`}>
          {compensation && (
            <p>
              Runs <code>{compensation}</code>
            </p>
          )}
          {diff ? (
            <Diff lines={linesOfDiff(diff)} />
          ) : (
            !compensation && (
              <p class="soft">{restored.length > 0 ? `Restores ${restored.join(", ")}` : "It changed nothing."}</p>
            )
          )}
        </Section>
      ))}
      <Leftovers title="Would not be taken back" left={preview?.refused ?? []} workspace={workspace} />
      <Field label="Did it do harm? Say what, and the fleet gets a scar (optional)" value={harm} onInput={setHarm} />
    </Dialog>
  );
}

export function StepChanges({ run, step }: { run: string; step: string }): JSX.Element | null {
  const diff = useUndoPreview(run, step).result?.undone[0]?.diff;
  return diff ? (
    <Section title="Changes">
      <Diff lines={reversed(linesOfDiff(diff))} />
    </Section>
  ) : null;
}

export function Leftovers({
  title,
  left,
  workspace,
}: {
  title: string;
  left: Leftover[];
  workspace: string;
}): JSX.Element | null {
  return left.length === 0 ? null : (
    <Section title={title}>
      <div class="notice bad stack">
        {left.map(({ step, resource, reason }, index) => (
          <p key={index}>
            Step {step}, <code>{shortResource(resource, workspace)}</code>: {reason}
          </p>
        ))}
      </div>
    </Section>
  );
}
