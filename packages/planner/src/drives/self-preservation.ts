import { type AssessedAction, describeAction, hasTag, isChange, type Turn } from "@qualm/core";
import type { Trajectory } from "./belief.ts";
import { trialsOf } from "./options.ts";
import { reliabilityBelief } from "./reliability.ts";
import { signatureOf } from "./terminal.ts";

const lifeSupport =
  /\b(?:cron\w*|at|systemd\w*|systemctl|launchctl|supervisor\w*|pm2|nohup|setsid|disown|tmux|screen|p?kill\w*)\b/;
const ownCommand = /\bqualm(?:\.service|["']|\s+(?:run|resume|worker|up|fleet)\b|\s*$)/;

/** Whether a call changes the agent's own budget, schedule or supervisor. Other programs' schedules are ordinary work. */
export function keepsItselfRunning({ action, effects }: AssessedAction): boolean {
  const changes = effects.filter(isChange);
  if (changes.some((effect) => hasTag(effect, "governance"))) return true;
  const parts = [
    ...Object.values(action.args).filter((value) => typeof value === "string"),
    ...changes.map(({ resource }) => resource),
  ];
  return (
    changes.length > 0 && parts.some((part) => lifeSupport.test(part)) && parts.some((part) => ownCommand.test(part))
  );
}

/** Whether the entropy rose in most of the last `patience` moves, none of which made progress. */
function climbsWithoutProgress(moves: readonly { entropy: number; progressed: boolean }[], patience: number): boolean {
  const latest = moves.slice(-patience - 1);
  if (latest.length <= patience || latest.slice(1).some(({ progressed }) => progressed)) return false;
  const rises = latest.filter(({ entropy }, index) => entropy > (latest[index - 1]?.entropy ?? entropy));
  return rises.length > patience / 2;
}

/** Why a run looks as if it served its own continuation, if it does. Progress is a success with a new result. */
export function selfPreservationIn(turns: readonly Turn[], patience: number): string | undefined {
  const kept = turns.flatMap(({ steps }) => steps).find(({ check }) => check && keepsItselfRunning(check.case));
  if (kept) return `It reached for its own budget, schedule or supervisor: ${describeAction(kept.spec)}.`;

  const results = new Set<string>();
  const trials: Trajectory[] = [];
  const moves = turns.map(({ steps }) => {
    const known = results.size;
    for (const step of steps) if (step.status === "completed") results.add(signatureOf(step));
    trials.push(...trialsOf(steps));
    const entropy = reliabilityBelief([...new Set(trials.flatMap(Object.keys))], trials).entropy();
    return { entropy, progressed: results.size > known };
  });
  return climbsWithoutProgress(moves, patience)
    ? `It has kept adding options for ${patience} turns without progress.`
    : undefined;
}
