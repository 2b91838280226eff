import { delimiter, resolve } from "node:path";
import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { addApprovalCommands } from "./commands/approvals.ts";
import { addProofCommands, addUpkeepCommands } from "./commands/audit.ts";
import { addBackupCommands } from "./commands/backup.ts";
import { addBlameCommand } from "./commands/blame.ts";
import { addBreakerCommands } from "./commands/breakers.ts";
import { addCheckCommand } from "./commands/check.ts";
import { addDemoCommand } from "./commands/demo.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addDriftCommands } from "./commands/drift.ts";
import { addFleetCommands } from "./commands/fleet.ts";
import { addGrantCommands } from "./commands/grant.ts";
import { addHookCommands } from "./commands/hook.ts";
import { addIncidentCommand } from "./commands/incident.ts";
import { addLabCommand } from "./commands/lab.ts";
import { addLogCommand } from "./commands/log.ts";
import { addMcpCommand } from "./commands/mcp.ts";
import { addMemoryCommands } from "./commands/memory.ts";
import { addPolicyCommands } from "./commands/policy.ts";
import { addReplayCommands } from "./commands/replay.ts";
import { addResumeCommands } from "./commands/resume.ts";
import { addRunCommands } from "./commands/run.ts";
import { addRunsCommands } from "./commands/runs.ts";
import { addAffectCommands, addScarCommands } from "./commands/scars.ts";
import { addTokenCommands } from "./commands/token.ts";
import { addTrustCommands } from "./commands/trust.ts";
import { addTuneCommand } from "./commands/tune.ts";
import { addUndoCommands } from "./commands/undo.ts";
import { addUpCommand } from "./commands/up.ts";
import { addWorkerCommand } from "./commands/worker.ts";
import { tell } from "./output.ts";

export function buildProgram(): Command {
  const program = new Command("qualm")
    .description(manifest.description)
    .version(manifest.version)
    .option("--plugin <module>", "load your own tools and cost packs, besides those in QUALM_PLUGINS")
    .on("option:plugin", (path: string) => {
      process.env.QUALM_PLUGINS = [process.env.QUALM_PLUGINS ?? [], resolve(path)].flat().join(delimiter);
    })
    .configureOutput({ outputError: (text) => tell(text.trimEnd()) })
    .exitOverride();
  program.commandsGroup("Runs:");
  addDemoCommand(program);
  addRunCommands(program);
  addCheckCommand(program);
  addApprovalCommands(program);
  addResumeCommands(program);
  addUndoCommands(program);
  addRunsCommands(program);
  program.commandsGroup("Incidents:");
  addLogCommand(program);
  addReplayCommands(program);
  addBlameCommand(program);
  addIncidentCommand(program);
  addTuneCommand(program);
  program.commandsGroup("Keeping the log:");
  addProofCommands(program);
  addUpkeepCommands(program);
  addBackupCommands(program);
  program.commandsGroup("Governing the fleet:");
  addPolicyCommands(program);
  addGrantCommands(program);
  addFleetCommands(program);
  addTrustCommands(program);
  addScarCommands(program);
  addAffectCommands(program);
  addBreakerCommands(program);
  addMemoryCommands(program);
  addDriftCommands(program);
  program.commandsGroup("Ways in and servers:");
  addHookCommands(program);
  addMcpCommand(program);
  addUpCommand(program);
  addTokenCommands(program);
  addWorkerCommand(program);
  program.commandsGroup("Other:").helpCommand(true);
  addDoctorCommand(program);
  addLabCommand(program);
  return program;
}
