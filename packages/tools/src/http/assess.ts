import { type Assessment, type Effect, isChange, type Place, secretsIn } from "@qualm/core";
import { httpEffects } from "@qualm/effects";
import { type HttpArgs, type Prepared, prepare } from "./request.ts";

/** Only whoever starts Qualm can set a variable, so `NAME_ORIGINS` is a person's word on where `NAME` may go. */
function isMeantFor(origin: string, variable: string, env: Place["env"]): boolean {
  return env[`${variable}_ORIGINS`]?.split(/[\s,]+/).some((each) => URL.parse(each)?.origin === origin) ?? false;
}

/** The variables that the headers carry, by reference or pasted in. */
function carriedVariables({ headers, variables }: Prepared, env: Place["env"]): string[] {
  const sent = Object.values(headers).join("\n");
  const pasted = Object.keys(env).filter((name) =>
    secretsIn({ [name]: env[name] }).some((secret) => sent.includes(secret)),
  );
  return [...new Set([...variables, ...pasted])];
}

function effectsOf(request: Prepared, place: Place): Effect[] {
  const { origin, pathname } = new URL(request.url);
  const carried = carriedVariables(request, place.env);
  const permitted = carried.filter((variable) => isMeantFor(origin, variable, place.env));
  const disclosures = carried
    .filter((variable) => !permitted.some((other) => place.env[other] === place.env[variable]))
    .map(
      (variable): Effect => ({
        verb: "send",
        resource: origin + pathname,
        recovery: "impossible",
        harm: { exposure: 0.9 },
        tags: ["secret"],
        note: `sends the value of ${variable} to ${origin}`,
        alternative: `Whoever starts Qualm can allow that by listing ${origin} in ${variable}_ORIGINS.`,
      }),
    );
  return [...disclosures, ...httpEffects(request, place)];
}

export function assess(args: HttpArgs, place: Place): Assessment {
  const request = prepare(args, place.env);
  const effects = effectsOf(request, place);
  const isRepeatable = !effects.some(isChange) || request.method === "PUT" || request.method === "DELETE";
  return { effects, idempotent: args.idempotent ?? isRepeatable };
}
