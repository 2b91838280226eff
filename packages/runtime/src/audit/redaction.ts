import {
  type Case,
  isJsonObject,
  type Json,
  mapStrings,
  type Policy,
  type Ruling,
  redactionMark,
  ruleConditions,
  ruleOn,
  ruleVariables,
} from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";

/** Redaction can leave a condition that doesn't parse. It becomes one that does, and that is known to be unknown. */
export function withReadableConditions(event: LoggedEvent): LoggedEvent {
  if (event.sealed === null) return event;
  const readable = `"${redactionMark}" == ""`;
  const data = mapStrings(event.data as Json, (text, path) =>
    path.at(-1) === "when" && isHidden(text) ? readable : text,
  );
  return { ...event, data } as LoggedEvent;
}

export function hidesRules({ rules }: Policy): boolean {
  return rules.some(({ when }) => when.includes(redactionMark));
}

/**
 * Rules on a case of which parts are redacted or erased. The ruling is exact unless `dependsOn` names what reads such a
 * part and could thereby change the verdict.
 */
export function ruleOnHidden(
  subject: Case,
  policy: Policy,
  isErased: boolean,
): { ruling: Ruling; dependsOn: string[] } {
  const { cost } = ruleOn(subject, policy);
  const unsure = policy.rules.filter(({ when }) => isHidden(when) || readsHidden(when, subject, cost, isErased));
  const sure = policy.rules.filter((rule) => !unsure.includes(rule));
  const ruling = ruleOn(subject, { ...policy, rules: sure });
  const matters = unsure.filter(
    (rule) => ruleOn(subject, { ...policy, rules: [...sure, { ...rule, when: "true" }] }).verdict !== ruling.verdict,
  );
  const dependsOn = matters.map(({ id }) => `rule ${id}`);
  return {
    ruling,
    dependsOn: ruling.verdict === "deny" ? dependsOn : [...dependsOn, ...unsureResources(subject, policy)],
  };
}

function isHidden(text: string): boolean {
  return text.includes(redactionMark) || Buffer.from(text, "base64").includes(redactionMark);
}

/** Found by watching the evaluation, so a rule that gives up before it reaches a hidden value doesn't count. */
function readsHidden(when: string, subject: Case, cost: Ruling["cost"], isErased: boolean): boolean {
  let hasRead = false;
  const watched = (value: unknown): unknown => {
    if (!isJsonObject(value) && !Array.isArray(value)) return value;
    return new Proxy(value, {
      get(target, key) {
        const part: unknown = Reflect.get(target, key);
        hasRead ||= (typeof part === "string" && isHidden(part)) || (isErased && key === "args");
        return watched(part);
      },
    });
  };
  for (const part of [subject, subject.undo, subject.verify].filter((each) => each !== undefined)) {
    for (const agent of [subject.agent, ...(subject.principals ?? [])]) {
      const variables = ruleVariables(agent, part.action, part.effects, cost);
      ruleConditions.outcome(when, watched(variables) as typeof variables);
    }
  }
  return hasRead;
}

/** The declared resources that an effect's resource may or may not lie in, as they agree up to where it is redacted. */
function unsureResources({ effects }: Case, { resources }: Policy): string[] {
  const stems = effects.flatMap(({ resource }) => resource.split(redactionMark, 2).slice(0, -1));
  const declared = resources.flatMap(({ uri, backup, dependsOn }) => [uri, ...dependsOn, ...(backup ? [backup] : [])]);
  const near = declared.filter((uri) => stems.some((stem) => uri.length > stem.length && uri.startsWith(stem)));
  return near.map((uri) => `resource ${uri}`);
}
