import { parseEnv } from "node:util";
import { parse } from "yaml";
import { z } from "zod";
import { type Arguments, flagValue } from "../shell/arguments.ts";
import type { Call } from "../shell/call.ts";
import { databaseResource } from "../sql/index.ts";

/** A settings file's text. Only the value taken from it is pinned, since such files change for other reasons. */
function settings(call: Call, path: string): string {
  const resolved = call.state.host ? undefined : call.resolve(path);
  return (resolved && call.session.disk.read(resolved)) || "";
}

const kubeconfigSchema = z.object({
  "current-context": z.string().optional(),
  contexts: z.array(z.object({ name: z.string(), context: z.object({ namespace: z.string().optional() }) })).nullish(),
});
let lastKubeconfig: { text: string; config?: z.infer<typeof kubeconfigSchema> } | undefined;

function kubeconfig(call: Call, parsed: Arguments): z.infer<typeof kubeconfigSchema> | undefined {
  const path = flagValue(parsed, "--kubeconfig") ?? call.variable("KUBECONFIG")?.split(":")[0];
  const text = settings(call, path || `${call.variable("HOME")}/.kube/config`);
  if (lastKubeconfig?.text !== text) {
    lastKubeconfig = { text, config: kubeconfigSchema.safeParse(parse(text, { logLevel: "silent" })).data };
  }
  return lastKubeconfig.config;
}

const kinds: Record<string, string> = {
  deploy: "deployment",
  ns: "namespace",
  po: "pod",
  svc: "service",
  sts: "statefulset",
  ds: "daemonset",
  cm: "configmap",
};

/** The database that an ORM would use: from the environment, or else from `.env`. */
export function databaseUrl(call: Call): string | undefined {
  return call.variable("DATABASE_URL") ?? (parseEnv(settings(call, ".env")) as Record<string, string>).DATABASE_URL;
}

export const lookups: Record<string, (call: Call, parsed: Arguments) => string | undefined> = {
  "@kube-context": (call, parsed) => kubeconfig(call, parsed)?.["current-context"],
  "@kube-namespace": (call, parsed) => {
    const config = kubeconfig(call, parsed);
    const name = flagValue(parsed, "--context --kube-context") ?? config?.["current-context"];
    return config?.contexts?.find((each) => each.name === name)?.context.namespace;
  },
  "@kube-object": (_, { operands }) => {
    const words = operands
      .slice(/^(set|rollout)$/.test(operands[0] ?? "") ? 2 : 1)
      .filter((word) => !word.includes("="));
    const [kind, name] = words.join("/").split("/");
    const singular = kind?.replace(/\..*|(?<!s|^n|^d|^st)s$/g, "");
    return singular && [kinds[singular] ?? singular, ...(name ? [name] : [])].join("/");
  },
  "@git-remote": (call, { operands }) => {
    const name = operands[1] ?? "origin";
    const section = settings(call, ".git/config").split(`[remote "${name}"]`)[1];
    return (/url\s*=\s*(\S+)/.exec(section ?? "")?.[1] ?? name)
      .replace(/^(\w+:\/\/)?([^/]*@)?|\.git$/g, "")
      .replace(":", "/");
  },
  "@database": (call) => {
    const url = databaseUrl(call);
    return url?.includes("://") ? databaseResource(url) : undefined;
  },
  "@terraform-workspace": (call) => settings(call, ".terraform/environment").trim(),
  "@folder": (call) => call.state.cwd.slice(1),
};
