import type { Effect } from "@qualm/core";

/** An action that takes a command back, once `probe` has read the state from before it. */
export interface Inverse {
  /** A read-only shell command. It runs just before the step. */
  probe: string;
  /** The undoing shell command, given what the probe printed; undefined if that can't be used. */
  build(probeOutput: string): string | undefined;
}

/**
 * What a shell command would do. A change to a local file comes out as `impossible`, on its path with links resolved as
 * the command would resolve them: the tools package upgrades what it can capture. Local code that can't be read comes
 * out as one `unknown` effect on the workspace, tagged `unreadable`.
 */
export interface ShellAnalysis {
  effects: Effect[];
  /** Hashes of the scripts that were read or will run, and resolved targets such as the kube context. */
  pins: Record<string, string>;
  /** Some command that was understood needs the host's network or sockets. */
  needsNetwork: boolean;
  /** Some command that was understood looks at or signals the host's processes or services. */
  needsProcesses: boolean;
  /** It runs a script or a binary by name, rather than only the project's declared tools and package scripts. */
  runsOwnCode: boolean;
  /** Absolute paths of caches that understood commands keep outside the workspace, such as `~/.npm`. */
  caches: string[];
  /** Present only if it takes back every effect of the command that is not on a local file. */
  inverse?: Inverse;
}
