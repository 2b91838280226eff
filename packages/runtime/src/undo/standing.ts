import type { Leftover, Refusal, StepState } from "@qualm/core";
import { changedResources } from "@qualm/tools";
import type { Drive } from "../drive.ts";
import { placeOf } from "../gate/place.ts";
import { lastingEffects } from "./undo-step.ts";

/** The resource itself, and then each that it lies in. */
function lineage(resource: string): string[] {
  const parts = resource.split("/");
  return parts.map((_, index) => parts.slice(0, parts.length - index).join("/"));
}

/**
 * The steps whose captures an undo has had to leave standing. An older step that changed the same things must wait for
 * them: restoring them later would bring its changes back.
 */
export class Standing {
  readonly #drive: Pick<Drive, "runtime" | "run">;
  /** Each resource that they changed, with the step. */
  readonly #changed = new Map<string, string>();
  /** The same for all that those lie in. */
  readonly #holding = new Map<string, string>();

  constructor(drive: Pick<Drive, "runtime" | "run">) {
    this.#drive = drive;
  }

  /** Hears how a step's undo went. What can never be taken back holds nothing up. */
  note(step: StepState, refusals: readonly Refusal[]): void {
    if (refusals.length === 0) return;
    const lasting = new Set(lastingEffects(step, []).map(({ reason }) => reason));
    if (refusals.every(({ reason }) => lasting.has(reason))) return;
    for (const resource of this.#resourcesOf(step)) {
      this.#changed.set(resource, step.spec.id);
      for (const holder of lineage(resource)) this.#holding.set(holder, step.spec.id);
    }
  }

  /** Why a step must wait, if it must. It then stands too. */
  hold(step: StepState): Leftover | undefined {
    for (const resource of this.#changed.size > 0 ? this.#resourcesOf(step) : []) {
      const newer =
        this.#holding.get(resource) ?? lineage(resource).flatMap((each) => this.#changed.get(each) ?? [])[0];
      if (newer === undefined) continue;
      const held = { step: step.spec.id, resource, reason: `Step ${newer} builds on it, and must be undone first` };
      this.note(step, [held]);
      return held;
    }
    return undefined;
  }

  #resourcesOf({ acts: { main } }: StepState): string[] {
    if (main?.capture === undefined || main.untouched) return [];
    const { runtime, run } = this.#drive;
    const priced = main.effects.filter(({ recovery }) => recovery === "snapshot").map(({ resource }) => resource);
    try {
      return changedResources(main.capture, placeOf(runtime, run.state.start.workspace)) ?? priced;
    } catch {
      // The step's own undo reports a capture that can't be read.
      return priced;
    }
  }
}
