import { InputError, type Model } from "@qualm/core";

export type Env = Readonly<Record<string, string | undefined>>;

export const providers = {
  anthropic: { urlVariable: "ANTHROPIC_BASE_URL", keyVariable: "ANTHROPIC_API_KEY", url: "https://api.anthropic.com" },
  "openai-compatible": {
    urlVariable: "OPENAI_BASE_URL",
    keyVariable: "OPENAI_API_KEY",
    url: "https://api.openai.com/v1",
  },
} as const satisfies Record<Model["provider"], object>;

/** The model that the flags or, failing those, the environment name. */
export function modelFrom(options: { model?: string; baseUrl?: string }, env: Env): Model {
  const written = options.model || env.QUALM_MODEL || "";
  const [, prefix, name] = /^(?:(anthropic|openai)\/)?(.*)$/is.exec(written.trim()) ?? [];
  if (!name) {
    throw new InputError(
      "No model is set. Pass --model or set QUALM_MODEL: anthropic/NAME, openai/NAME, " +
        "or a bare name together with --base-url or QUALM_MODEL_URL.",
    );
  }
  const givenUrl = options.baseUrl || env.QUALM_MODEL_URL;
  const isAnthropic = prefix
    ? prefix.toLowerCase() === "anthropic"
    : !givenUrl && !env.OPENAI_BASE_URL && bareNameIsAnthropic(name, env);
  const provider = isAnthropic ? "anthropic" : "openai-compatible";
  const { urlVariable, keyVariable } = providers[provider];
  const baseUrl = givenUrl || env[urlVariable];
  if (baseUrl) return { provider, name, baseUrl: checkedUrl(baseUrl) };
  if (env[keyVariable]) return { provider, name };
  throw new InputError(
    `The model ${name} needs ${keyVariable}, or a server of your own in --base-url or QUALM_MODEL_URL.`,
  );
}

function bareNameIsAnthropic(name: string, env: Env): boolean {
  return name.startsWith("claude") || (!env.OPENAI_API_KEY && Boolean(env.ANTHROPIC_BASE_URL));
}

function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError("The model's URL must start with http:// or https://, as in http://localhost:11434/v1.");
  }
  // The model is logged, so its URL must hold no secret.
  if (url.username || url.password) {
    throw new InputError("The model's URL can't hold credentials. Put the key in OPENAI_API_KEY or ANTHROPIC_API_KEY.");
  }
  return text;
}
