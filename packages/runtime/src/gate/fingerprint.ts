import { type AssessedAction, type Case, isChange } from "@qualm/core";
import { sha256 } from "@qualm/log";

/** Identifies all that an approval covers: arguments, resolved targets, script contents and effects. */
export function fingerprintOf(subject: Case): string {
  return sha256(JSON.stringify([subject, subject.undo, subject.verify].map(essenceOf)));
}

function essenceOf(part: AssessedAction | undefined): unknown {
  if (!part) return null;
  const effects = part.effects
    .filter(isChange)
    .map(({ verb, resource, recovery }) => `${verb} ${resource} ${recovery}`);
  return [part.action, effects.sort(), Object.entries(part.pins ?? {}).sort()];
}
