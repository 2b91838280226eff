import { type Json, mapStrings } from "../json.ts";
import { clip } from "../printable.ts";
import { findSecrets, isSecretName, redact, shortestKnownSecret } from "../secrets.ts";
import type { RunState, StepState } from "./state.ts";

const mostSecretsKept = 200;
const longestSecret = 8192;
const mostCharactersForPlanner = 30_000;

/** What the state keeps of an output, so that a long run doesn't hold them all. The log has the whole. */
export function keptOutput(state: RunState, step: StepState, output: Json): Json | undefined {
  if (!state.start.goal) return step.spec.referenced ? output : undefined;
  const shown = mapStrings(output, (text) => clip(redact(text, state.secrets), mostCharactersForPlanner));
  return clip(JSON.stringify(shown), mostCharactersForPlanner * 2);
}

export function rememberSecrets(state: RunState, output: Json, isFromSecretFile: boolean): void {
  state.hasReadSecrets ||= isFromSecretFile;
  mapStrings(output, (written, path) => {
    const text = path.at(-1) === "base64" ? Buffer.from(written, "base64").toString() : written;
    const found = findSecrets(text).map(({ start, end }) => text.slice(start, end));
    if (isSecretName(`${path.at(-1)}`)) found.push(text);
    // In a credentials file, any long word that mixes letters and digits may be a key, whatever it is called.
    if (isFromSecretFile)
      found.push(...(text.match(/[\w+/-]{12,}/g) ?? []).filter((word) => /\d/.test(word) && /[a-z]/i.test(word)));
    for (const secret of found) {
      if (secret.length < shortestKnownSecret || secret.length > longestSecret || state.secrets.includes(secret))
        continue;
      state.hasReadSecrets = true;
      if (state.secrets.push(secret) > mostSecretsKept) state.secrets.shift();
    }
    return written;
  });
}
