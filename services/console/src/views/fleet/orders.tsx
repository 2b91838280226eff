import type { AgentRow } from "@qualm/runtime/views";
import { CirclePause, CirclePlay, CircleStop } from "lucide-preact";
import type { JSX } from "preact";
import { post } from "../../data/api.ts";
import { useRights } from "../../data/session.ts";
import { Action } from "../../ui/controls.tsx";

/** For one agent as bare icons, or for the whole fleet. */
export function Orders({ agent, halt }: { agent?: string; halt: AgentRow["halt"] }): JSX.Element | null {
  if (!useRights().mayApprove) return null;
  const whom = agent ?? "the fleet";
  const order = (verb: string, done: string): Parameters<typeof Action>[0] => ({
    act: () => post(`fleet/${verb.toLowerCase()}`, { agent }),
    done: `${done} ${whom}.`,
    ...(agent === undefined ? { children: `${verb} fleet` } : { label: `${verb} ${agent}`, look: "quiet" }),
  });
  const text = `This cancels the unfinished runs of ${whom} and rolls them back. No new one runs until you resume.`;
  return (
    <>
      {halt ? (
        <Action icon={CirclePlay} {...order("Resume", "Resumed")} />
      ) : (
        <Action icon={CirclePause} {...order("Pause", "Paused")} />
      )}
      {halt !== "stopped" && (
        <Action icon={CircleStop} {...order("Stop", "Stopped")} confirm={{ title: `Stop ${whom}`, text }} />
      )}
    </>
  );
}
