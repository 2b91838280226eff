import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type FileSettings, type Place, policySchema } from "@qualm/core";
import { onTestFinished } from "vitest";
import { removeTree } from "../capture/attempt.ts";
import { captureKey } from "./step.ts";

export interface World extends Place {
  /** Holds the workspace, `outside`, the user's home and Qualm's, side by side. */
  root: string;
  outside: string;
  /** Plain bash in the workspace. */
  bash(script: string): string;
  read(path: string): string;
}

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "qualm-tools-")));
  onTestFinished(() => removeTree(folder));
  return folder;
}

export function makeWorld(
  setUp = "",
  files: Partial<FileSettings> | ((root: string) => Partial<FileSettings>) = {},
): World {
  const root = scratchFolder();
  const [workspace, outside, userHome] = ["app", "outside", "user"].map((name) => join(root, name)) as [
    string,
    string,
    string,
  ];
  for (const folder of [workspace, outside, userHome]) mkdirSync(folder);
  const identity = { GIT_AUTHOR_NAME: "dev", GIT_COMMITTER_NAME: "dev", EMAIL: "dev@example.com" };
  const env = { PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`, HOME: userHome, ...identity };
  const bash = (script: string): string =>
    execFileSync("bash", ["--norc", "-c", script], { cwd: workspace, env, encoding: "latin1", stdio: "pipe" });
  bash(`set -e\n${setUp}`);
  return {
    root,
    workspace,
    outside,
    home: join(root, "state"),
    env,
    captureKey,
    guarded: [],
    policy: policySchema.parse({ files: typeof files === "function" ? files(root) : files }),
    bash,
    read: (path) => readFileSync(join(workspace, path), "utf8"),
  };
}

/** The workspace as find and sha256sum see it, so that no comparison rests on the code under test. */
export function stateOf({ bash }: World, times: "with times" | "without times" = "with times"): string {
  const time = times === "with times" ? " %T@" : "";
  return bash(String.raw`
    find . \( -type d -printf '%p d %m %U:%G${time}\n' \) -o -printf '%p %y %m %U:%G %n %l${time}\n' | LC_ALL=C sort
    find . -type f -exec sha256sum {} + | LC_ALL=C sort -k2`);
}
