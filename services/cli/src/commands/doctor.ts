import { messageOf } from "@qualm/core";
import type { Finding } from "@qualm/gateway/install";
import type { Settings } from "@qualm/runtime";
import { confinementAvailable } from "@qualm/tools";
import { openHost } from "@qualm/worker";
import type { Command } from "commander";
import { type JsonOption, withRuntime } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson } from "../output.ts";

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("check the log, the servers, confinement and the coding agents' hooks")
    .option("--json", "print JSON Lines")
    .action(async ({ json }: JsonOption) => {
      const { inspectHooks } = await import("@qualm/gateway/install");
      const findings = [...(await inspectSetUp()), inspectConfinement(), ...inspectHooks(process.cwd(), process.env)];
      for (const finding of findings) {
        await (json
          ? printJson(finding)
          : print(`${finding.status.padEnd(8)} ${finding.check.padEnd(12)} ${finding.detail}`));
      }
      if (findings.some(({ status }) => status === "problem")) process.exitCode = exitCodes.failed;
    });
}

async function inspectSetUp(): Promise<Finding[]> {
  const findings: Finding[] = [];
  const noteProblem = (check: string, error: unknown): void =>
    void findings.push({ check, status: "problem", detail: messageOf(error) });
  await withRuntime(
    async (runtime) => {
      const { home, databaseUrl, natsUrl, natsAccess, temporal } = runtime.settings;
      findings.push({ check: "log", status: "ok", detail: databaseUrl ? "in Postgres" : `in ${home}` });
      if (natsUrl) findings.push(...(await inspectNats(natsUrl, natsAccess)));
      if (!temporal) return;
      await (await openHost(runtime)).close();
      findings.push({ check: "temporal", status: "ok", detail: temporal.address });
    },
    { warn: (message) => noteProblem("servers", message) },
  ).catch((error: unknown) => noteProblem("set-up", error));
  return findings;
}

async function inspectNats(url: string, access: Settings["natsAccess"]): Promise<Finding[]> {
  const { connectToNats } = await import("@qualm/bus/connect");
  // The runtime's own connection warns of a failure, with its cause.
  const connection = await connectToNats(url, access).catch(() => undefined);
  await connection?.close();
  return connection ? [{ check: "nats", status: "ok", detail: new URL(url).host }] : [];
}

function inspectConfinement(): Finding {
  return confinementAvailable()
    ? { check: "confinement", status: "ok", detail: "shell steps run confined" }
    : { check: "confinement", status: "note", detail: "not available here, so code that can't be read asks" };
}
