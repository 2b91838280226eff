import type { Fleet, Place, Policy } from "@qualm/core";
import { databaseResource } from "@qualm/effects";
import type { Runtime } from "../runtime.ts";
import type { Settings } from "../settings.ts";

type Surroundings = Pick<Place, "env" | "guarded" | "policy"> & { madeFrom: unknown[] };

const providerKeys = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"];
const defaultNatsPort = 4222;
const cache = new WeakMap<Settings, Surroundings>();

export function placeOf(runtime: Runtime, workspace: string): Place {
  const { fleet, guards } = runtime.view.governance;
  const policy = runtime.view.governance.policy();
  let known = cache.get(runtime.settings);
  const madeFrom = [fleet, policy, guards];
  if (!known || known.madeFrom.some((part, index) => part !== madeFrom[index])) {
    const { commands = [], files = [] } = runtime.plugins ?? {};
    known = {
      madeFrom,
      policy: commands.length > 0 ? { ...policy, commands: [...policy.commands, ...commands] } : policy,
      env: actionEnvironment(runtime.settings, fleet, policy),
      guarded: [...guardedBy(runtime.settings), ...new Set([...guards, ...files].flatMap(([, items]) => items))],
    };
    cache.set(runtime.settings, known);
  }
  return {
    workspace,
    home: runtime.settings.home,
    captureKey: runtime.captureKey,
    env: known.env,
    guarded: known.guarded,
    policy: known.policy,
  };
}

/** The process's environment without Qualm's own settings and its models' keys. */
function actionEnvironment({ env }: Settings, fleet: Fleet | undefined, policy: Policy): Place["env"] {
  const models = [policy.judge, policy.trust.embedding, ...(fleet?.agents ?? []).map((agent) => agent.model)];
  const webhookSecrets = (fleet?.triggers ?? []).map(({ webhook }) => webhook?.secretEnv);
  const keys = new Set([
    ...providerKeys,
    ...webhookSecrets,
    ...models.map((model) => model?.apiKeyEnv),
    ...Object.values(policy.mcp.servers).map((server) => server.tokenEnv),
  ]);
  const isShared = (entry: [string, string | undefined]): entry is [string, string] =>
    entry[1] !== undefined && !/^(?:QUALM_|OTEL_EXPORTER_)/.test(entry[0]) && !keys.has(entry[0]);
  return Object.fromEntries(Object.entries(env).filter(isShared));
}

function guardedBy({ home, databaseUrl, natsUrl, temporal, credentialFiles }: Settings): string[] {
  const nats = natsUrl && new URL(natsUrl);
  const servers = [
    databaseUrl && databaseResource(databaseUrl),
    nats && `${nats.hostname}:${nats.port || defaultNatsPort}`,
    temporal?.address,
  ];
  return [home, ...credentialFiles, ...servers.filter((server): server is string => Boolean(server))];
}
