import { spawn } from "node:child_process";
import { closeSync, fstatSync, openSync } from "node:fs";

// Passes each line of its input on as a signal. The input ends when we die, even of SIGKILL, and then so does the
// program. CONT lets a frozen program take that last signal.
const GUARD = `
last_signal=$1; shift
exec 3<&0
"$@" 3<&- & program=$!
{
  while read -r signal; do kill -s "$signal" "$program"; done
  kill -s "$last_signal" "$program"; kill -s CONT "$program"
} <&3 2>/dev/null & watcher=$!
wait "$program"; status=$?
kill "$watcher" 2>/dev/null; wait
exit "$status"`;

/**
 * @typedef {object} Tethered
 * @property {Promise<number | null>} exited
 * @property {() => boolean} alive
 * @property {(signal: string) => void} signal
 * @property {() => void} cut Ends the program as our own death would.
 * @property {number} logStart Where its output begins in the log.
 */

/**
 * Runs a program that can't outlive this process.
 * @param {import("./recipe.d.mts").Launch} launch
 * @param {string} logFile
 * @param {string} lastSignal
 * @returns {Tethered}
 */
export function tether({ file, args, cwd, env, account }, logFile, lastSignal) {
  const log = openSync(logFile, "a", 0o600);
  try {
    const logStart = fstatSync(log).size;
    // Detached, or a signal to our process group would take the guard before it has done its job.
    const guard = spawn("/bin/sh", ["-c", GUARD, "qualm-tether", lastSignal, file, ...args], {
      cwd,
      env,
      ...account,
      detached: true,
      stdio: ["pipe", log, log],
    });
    // A program that has just exited needs no signal.
    guard.stdin?.on("error", () => {});
    return {
      exited: new Promise((resolve, reject) => guard.once("exit", resolve).once("error", reject)),
      alive: () => guard.exitCode === null && guard.signalCode === null,
      signal: (signal) => guard.stdin?.write(`${signal}\n`),
      cut: () => guard.stdin?.end(),
      logStart,
    };
  } finally {
    closeSync(log);
  }
}
