import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Duplex, Readable } from "node:stream";
import { mostOutputBytes } from "../bytes.ts";
import type { Attempt } from "../capture/attempt.ts";
import { systemPath } from "./available.ts";
import { encodeMounts, type Sandbox, sandboxCommand } from "./sandbox.ts";

export interface Command {
  text: string;
  cwd: string;
  env: Readonly<Record<string, string>>;
  stdin?: string;
  /** A folder to make, which git ignores, and to use as `TMPDIR`. */
  innerTemp?: string;
}

export interface Execution {
  /** False if the sandbox could not be built; `stderr` then says why. */
  started: boolean;
  exitCode: number;
  stdout: Buffer;
  stderr: Buffer;
  /** Output past the bound. */
  droppedBytes: number;
}

/**
 * Outlives Qualm in a session of its own. Descriptor 3 is a lifeline: when Qualm closes it, or dies, the command is
 * killed. Descriptor 6 is the attempt's lock. The two `cat`s turn Node's sockets into pipes, which /dev/stdout needs.
 */
const watchdog = `
obituary=$1 mark=$2; shift 2
exec > >(exec cat 3<&- 6<&-) 2> >(exec cat >&2 3<&- 6<&-)
set -m; "$@" 6<&- & job=$!; set +m
exec >/dev/null 2>&1
{ read -ru 3; kill -9 -$job; } 6<&- & listener=$!
wait $job; status=$?
if [ $status = 137 ]; then
  kill -9 -$job
  # Without a process namespace, those that left the group are known by a variable.
  for round in 1 2 3 4 5; do
    strays=$([ -n "$mark" ] && grep -lzxF "$mark" /proc/[0-9]*/environ | cut -d/ -f3)
    [ -n "$strays" ] && kill -9 $strays || break
  done
  sleep 0.02
else
  for round in {1..25}; do kill -0 -$job && sleep 0.02 || break; done
  kill -9 -$job
fi
kill -9 $listener
echo $status >"$obituary"
exit $status`;

/** Runs once all privileges are gone: only from here on may the action's own variables have any effect. */
const launcher = `IFS= read -rd '' -u 4 launch; printf started >&3; exec 3<&- 4<&- 5<&-; eval "$launch"`;
/** Linux allows 128 KiB for one argument. */
const longestArgumentBytes = 120_000;
/** How long output is awaited from a daemon that the command left behind. */
const drainMs = 500;

function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function launchScript({ text, cwd, env, innerTemp }: Command, mark: string): string {
  const assignments = Object.entries(innerTemp ? { ...env, TMPDIR: innerTemp } : env)
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name) && name !== "PWD")
    .map(([name, value]) => quote(`${name}=${value}`));
  const start = Buffer.byteLength(text) > longestArgumentBytes ? "eval" : 'exec -a bash "$BASH" --norc -c --';
  return [
    `cd -- ${quote(cwd)} || exit`,
    innerTemp ? `mkdir ${quote(innerTemp)} && echo '*' >${quote(`${innerTemp}/.gitignore`)}` : "",
    `export ${assignments.join(" ")} ${mark} PWD 2>/dev/null`,
    `${start} ${quote(text)}`,
  ].join("\n");
}

/** A nameless file, so that what it holds shows in no process list and outlives no crash. */
function descriptorOf(text: string, { folder }: Attempt): number {
  const path = join(folder, "input");
  writeFileSync(path, text, { mode: 0o600 });
  const descriptor = openSync(path, "r");
  unlinkSync(path);
  return descriptor;
}

function collect(stream: Readable): () => { bytes: Buffer; dropped: number } {
  const chunks: Buffer[] = [];
  let total = 0;
  stream.on("data", (chunk: Buffer) => {
    if (total < mostOutputBytes) chunks.push(chunk.subarray(0, mostOutputBytes - total));
    total += chunk.length;
  });
  // A lifeline that is cut with bytes unread reports a reset.
  stream.on("error", () => undefined);
  return () => ({ bytes: Buffer.concat(chunks), dropped: Math.max(0, total - mostOutputBytes) });
}

/** Runs a command under the watchdog, and in the sandbox if there is one. Returns once it is dead. */
export async function execute(
  command: Command,
  sandbox: Sandbox | undefined,
  attempt: Attempt,
  signal: AbortSignal,
): Promise<Execution> {
  const mark = sandbox?.hasProcesses === false ? "" : `STEP_ATTEMPT=${attempt.id}`;
  const launch = launchScript(command, mark);
  const inputs = [launch, encodeMounts(sandbox?.mounts ?? [])].map((text) => descriptorOf(text, attempt));
  const stdin = command.stdin === undefined ? "ignore" : descriptorOf(command.stdin, attempt);
  const words = [...(sandbox ? sandboxCommand(sandbox) : []), "bash", "--norc", "-c", launcher, "bash"];

  rmSync(attempt.obituary, { force: true });
  const child = spawn("bash", ["--norc", "-c", watchdog, "watchdog", attempt.obituary, mark, ...words], {
    cwd: "/",
    env: { PATH: systemPath },
    detached: true,
    stdio: [stdin, "pipe", "pipe", "pipe", ...inputs, attempt.lock],
  });
  for (const descriptor of [...inputs, stdin]) if (typeof descriptor === "number") closeSync(descriptor);

  const streams = child.stdio.slice(1, 4) as [Readable, Readable, Readable];
  const [stdout, stderr, lifeline] = [collect(streams[0]), collect(streams[1]), collect(streams[2])];
  // Half-closed, so that the word that the command has started can still arrive.
  const cut = (): void => void (streams[2] as Duplex).end();
  let drain: NodeJS.Timeout | undefined;
  child.once("exit", () => {
    const abandon = (): void => streams.forEach((stream) => void stream.destroy());
    drain = setTimeout(() => setImmediate(abandon), drainMs);
  });
  signal.addEventListener("abort", cut);
  if (signal.aborted) cut();
  try {
    const [exitCode] = (await once(child, "close")) as [number | null];
    const [out, error] = [stdout(), stderr()];
    const started = lifeline().bytes.length > 0;
    const droppedBytes = out.dropped + error.dropped;
    return { started, exitCode: exitCode ?? 137, stdout: out.bytes, stderr: error.bytes, droppedBytes };
  } finally {
    clearTimeout(drain);
    signal.removeEventListener("abort", cut);
  }
}
