import { existsSync } from "node:fs";
import { isJsonObject, messageOf } from "@qualm/core";
import { hosts } from "../hook/hosts/index.ts";
import { installedIn, type Scope, settingsFileOf } from "./install.ts";

export interface Finding {
  check: string;
  status: "ok" | "note" | "problem";
  detail: string;
}

/** How each host's hooks stand. It only reads: a project's settings could name any command. */
export function inspectHooks(project: string, env: Scope["env"]): Finding[] {
  return [...hosts].flatMap(([name, { events }]) => {
    const findings = [{ env }, { env, project }].flatMap((scope) => inspect(name, Object.keys(events), scope) ?? []);
    const absent: Finding = { check: name, status: "note", detail: `not installed: \`qualm hook install ${name}\`` };
    return findings.length > 0 ? [...new Map(findings.map((each) => [each.detail, each])).values()] : [absent];
  });
}

function inspect(name: string, events: string[], scope: Scope): Finding | undefined {
  const problem = (detail: string): Finding => ({ check: name, status: "problem", detail });
  try {
    const { path, value } = settingsFileOf(name, scope);
    const installed = installedIn(value, name);
    if (installed.length === 0) return undefined;
    const again = `\`qualm hook install ${name}${scope.project ? "" : " --user"}\` repairs that.`;
    const missing = events.filter((event) => !installed.some((each) => each.event === event));
    if (missing.length > 0) return problem(`${path} has no hook for ${missing.join(", ")}. ${again}`);
    const gone = installed.flatMap(({ command }) => programsIn(command)).find((program) => !existsSync(program));
    if (gone) return problem(`${path} starts ${gone}, which is not there. ${again}`);
    const isOff =
      value.disableAllHooks === true || (isJsonObject(value.hooksConfig) && value.hooksConfig.enabled === false);
    return isOff ? problem(`${path} switches all hooks off.`) : { check: name, status: "ok", detail: path };
  } catch (error) {
    return problem(messageOf(error));
  }
}

/** The absolute paths before `hook`, quoted as `install` quotes them. */
function programsIn(command: string): string[] {
  const words = command.slice(0, command.lastIndexOf(" hook ")).match(/(?:'[^']*'|\\.|[^\s'\\])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|\\(.)/g, "$1$2")).filter((word) => word.startsWith("/"));
}
