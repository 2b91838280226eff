import type { RunReport } from "@qualm/runtime";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { post } from "../../data/api.ts";
import { go, linkTo } from "../../data/route.ts";
import { Choice, Dialog, Field } from "../../ui/controls.tsx";

const kinds = [
  ["plan", "From a plan"],
  ["goal", "From a goal"],
] as const;

const examples = {
  plan: "name: rotate-logs\nsteps:\n  - tool: fs.delete\n    args: { path: logs/old.log }",
  goal: "Free some disk space without losing anything that matters.",
};

export function StartRun({ onClose }: { onClose(): void }): JSX.Element {
  const [kind, setKind] = useState<keyof typeof examples>("plan");
  const [texts, setTexts] = useState({ plan: "", goal: "" });
  const [agent, setAgent] = useState("");
  const act = async (): Promise<void> => {
    const { run } = await post<RunReport>("runs", { [kind]: texts[kind], agent: agent.trim() || undefined });
    go(linkTo("runs", run));
  };
  return (
    <Dialog title="Start a run" onClose={onClose} submit={{ label: "Start", act, disabled: !texts[kind].trim() }}>
      <Choice label="Kind" value={kind} options={kinds} onChange={setKind} />
      <Field
        label={kind === "plan" ? "Plan, in YAML or JSON" : "Goal, for the agent's model"}
        rows={9}
        placeholder={examples[kind]}
        value={texts[kind]}
        onInput={(text) => setTexts({ ...texts, [kind]: text })}
      />
      <Field label="Agent" placeholder="The plan's, or the default" value={agent} onInput={setAgent} />
    </Dialog>
  );
}
