import { parseEnv } from "node:util";
import { fileResource, isWithin } from "@qualm/core";
import { flagValue } from "../shell/arguments.ts";
import { repositoryOf } from "../shell/repository.ts";
import { databaseResource } from "../sql/index.ts";
import type { Match } from "./match.ts";

function kubeconfig({ call, parsed }: Match): string {
  const paths =
    flagValue(parsed, "--kubeconfig") ?? call.variable("KUBECONFIG") ?? `${call.variable("HOME")}/.kube/config`;
  return paths
    .split(":")
    .map((path) => call.peek(path))
    .join("\n");
}

function kubeContext(match: Match): string | undefined {
  const chosen = flagValue(match.parsed, "--context --kube-context") ?? match.call.session.chosenContext;
  return chosen ?? /"?current-context"?: *["']?([^\s"',]+)/.exec(kubeconfig(match))?.[1];
}

function kubeNamespace(match: Match): string | undefined {
  const context = kubeContext(match);
  const isChosen = (item: string): boolean =>
    /\bcontext:/.test(item) && /\bname: *["']?([^\s"']+)/.exec(item)?.[1] === context;
  const item = kubeconfig(match)
    .split(/^ *- |^(?=\w)/m)
    .find(isChosen);
  return /\bnamespace: *["']?([^\s"']+)/.exec(item ?? "")?.[1];
}

const kubeKinds: Record<string, string> = {
  deploy: "deployment",
  sts: "statefulset",
  ds: "daemonset",
  svc: "service",
  po: "pod",
  ns: "namespace",
  cm: "configmap",
  no: "node",
  pvc: "persistentvolumeclaim",
  pv: "persistentvolume",
};

/** `deploy web` and `deployments.apps/web` are one object. Several names stand for their whole kind. */
function kubeObject({ parsed, taken }: Match): string {
  const [kind = "", ...names] = parsed.operands
    .slice(taken)
    .filter((word) => !word.includes("="))
    .flatMap((word) => word.split("/"));
  const plain = kind.toLowerCase().replace(/\..*/, "");
  return [kubeKinds[plain] ?? plain.replace(/(?<!s)s$/, ""), ...(names.length === 1 ? names : [])].join("/");
}

/** The database that an ORM would find: in the environment, or in the `.env` files that it loads. */
function database({ call, parsed }: Match): string | undefined {
  const inFiles = (): string | undefined =>
    [".env.local", ".env", "prisma/.env"]
      .map((file) => (parseEnv(call.peek(file)) as Record<string, string>).DATABASE_URL)
      .find(Boolean);
  const url = flagValue(parsed, "--url -url --database-url -database") ?? call.variable("DATABASE_URL") ?? inFiles();
  if (!url) return undefined;
  return /^(file|sqlite3?):/.test(url)
    ? fileResource(call.session.place.workspace)
    : databaseResource(url.replace(/^jdbc:/, ""));
}

/** The address of the git remote that a command names, or of origin, without credentials. */
function gitRemote({ call, parsed, taken }: Match): string {
  const name = parsed.operands[taken] ?? "origin";
  const config = call.peek(`${repositoryOf(call).folder}/config`);
  const section = config.split(/^\[/m).find((part) => part.startsWith(`remote "${name}"]`));
  const url = /^\s*pushurl *= *(.+)/m.exec(section ?? "")?.[1] ?? /^\s*url *= *(.+)/m.exec(section ?? "")?.[1] ?? name;
  return url
    .replace(/^[\w+]+:\/\/|^\/+/, "")
    .replace(/^[^/@]*@/, "")
    .replace(":", "/")
    .replace(/\.git$/, "");
}

/** The branch that a push goes to. */
function gitBranch({ call, parsed, taken }: Match): string | undefined {
  const [, refspec = "HEAD", ...others] = parsed.operands.slice(taken);
  if (others.length > 0 || ["--all", "--mirror", "--tags"].some((flag) => parsed.flags.has(flag))) return undefined;
  const target = refspec.replace(/^\+|^.*:/, "").replace("refs/heads/", "");
  return target === "HEAD" ? /refs\/heads\/(.+)/.exec(call.peek(`${repositoryOf(call).ownFolder}/HEAD`))?.[1] : target;
}

/** The repository's folder, if a change to the whole working tree doesn't cover it. */
function gitFolderApart({ call }: Match): string | undefined {
  const { root, folder } = repositoryOf(call);
  return folder === ".git" || isWithin(folder, root) ? undefined : folder;
}

/** What `<@name>` stands for in a template: targets that only the machine's present settings can tell. */
export const lookups: Record<string, (match: Match) => string | undefined> = {
  kubeContext,
  kubeContextFlag: (match) => kubeContext(match)?.replace(/^/, "--context="),
  kubeNamespace,
  kubeObject,
  database,
  gitRemote,
  gitBranch,
  gitRoot: ({ call }) => repositoryOf(call).root,
  gitFolder: ({ call }) => repositoryOf(call).folder,
  gitFolderApart,
  gitConfig: ({ call }) => `${repositoryOf(call).folder}/config`,
  gitHooks: ({ call }) => `${repositoryOf(call).folder}/hooks`,
  databaseUrl: ({ call }) => call.args.filter((word) => word.includes("://")).map(databaseResource)[0],
  gitSettings: ({ call }) => `${call.variable("HOME")}/.gitconfig`,
  program: ({ call }) => call.program,
  folder: ({ call }) => call.state.cwd.slice(1),
  dockerContext: ({ call }) =>
    /"currentContext": *"([^"]+)/.exec(call.peek(`${call.variable("HOME")}/.docker/config.json`))?.[1],
  terraformWorkspace: ({ call }) => call.peek(".terraform/environment").trim(),
};
