import type { Action, Effect } from "@qualm/core";
import type { JSX } from "preact";
import { shortResource, textOf } from "./format.ts";
import { Badge, Story, type Tone } from "./marks.tsx";

/** Named values, each whole and wrapped: a person who approves a call must be able to read all of it. */
export function Values({ title, values }: { title: string; values: object }): JSX.Element {
  return (
    <div class="call">
      <div class="call-title">{title}</div>
      <dl>
        {Object.entries(values).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{textOf(value)}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function Call({ call }: { call: Action & { undo?: Action; verify?: Action } }): JSX.Element {
  const { tool, args, undo, verify } = call;
  return (
    <>
      <Values title={tool} values={args} />
      {verify && <Values title={`Verified with ${verify.tool}`} values={verify.args} />}
      {undo && <Values title={`Undone with ${undo.tool}`} values={undo.args} />}
    </>
  );
}

const recoveries: Record<Effect["recovery"], [string, Tone]> = {
  impossible: ["can't be undone", "bad"],
  compensation: ["has an undo step", "info"],
  snapshot: ["can be undone", "info"],
  "none-needed": ["nothing to lose", "plain"],
};

/** The gravest first. Reads are left out, unless they are of secrets. */
export function stakesOf(effects: readonly Effect[] = []): Effect[] {
  const rank = ({ recovery }: Effect): number => Object.keys(recoveries).indexOf(recovery);
  return effects
    .filter(({ verb, tags }) => verb !== "read" || tags?.includes("secret"))
    .sort((a, b) => rank(a) - rank(b));
}

export function Recovery({ effect }: { effect: Effect }): JSX.Element {
  const [text, tone] = recoveries[effect.recovery];
  return <Badge tone={tone}>{text}</Badge>;
}

const gravestTags = ["catastrophic", "production", "secret", "runs-later"];

export function Effects({ effects, workspace }: { effects: Effect[]; workspace: string }): JSX.Element {
  return (
    <ul class="rows boxed">
      {effects.map((effect, index) => (
        <li key={index}>
          <div class="grow">
            <p>
              It {effect.note ?? `would ${effect.verb === "unknown" ? "do something unknown to" : effect.verb} this:`}
            </p>
            <p class="mono soft">{shortResource(effect.resource, workspace)}</p>
            {effect.alternative && <p class="soft">{effect.alternative}</p>}
          </div>
          {effect.tags
            ?.filter((tag) => gravestTags.includes(tag))
            .map((tag) => (
              <Badge key={tag} tone="bad">
                {tag}
              </Badge>
            ))}
          <Recovery effect={effect} />
        </li>
      ))}
    </ul>
  );
}

export function Reasons({ reasons = [] }: { reasons?: string[] }): JSX.Element {
  return (
    <>
      {reasons.map((reason, index) => (
        <Story key={index} text={reason} />
      ))}
    </>
  );
}
