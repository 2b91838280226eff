import { privilege } from "./available.ts";
import { initScript } from "./init-script.ts";

export type Mount =
  /** The host's own files, writable. */
  | { kind: "host"; path: string }
  /** Writable, but the changes go to a layer in the folder `source`. */
  | { kind: "layer"; path: string; source: string }
  | { kind: "link"; path: string; source: string }
  /** Read-only; out of sight; a fresh folder in memory; a fresh set of terminals. */
  | { kind: "sealed" | "hidden" | "private" | "terminals"; path: string };

/** What a command sees of the machine. */
export interface Sandbox {
  /** A later one covers an earlier one on the same path. */
  mounts: Mount[];
  /** The rest of the file system stays writable. */
  hasHost: boolean;
  hasNetwork: boolean;
  hasProcesses: boolean;
  /** All of the command was read, or approved as it is, so root keeps most of its powers. */
  isTrusted: boolean;
}

// `volatile` spares a sync of the whole disk at the end. Only root may have folder renames recorded.
const overlayOptions = {
  root: "volatile,index=off,metacopy=off,redirect_dir=on",
  user: "volatile,index=off,userxattr",
};

/** Enough for root to treat files and its own children as it does outside, and nothing that reaches past the view. */
const everydayPowers = "-all,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+net_bind_service";
/** All but the ways round a mount. */
const hostPowers = "-sys_admin,-sys_ptrace,-dac_read_search,-sys_module,-sys_rawio";

/** The words that go before a command to run it in the sandbox. */
export function sandboxCommand({ hasHost, hasNetwork, hasProcesses, isTrusted }: Sandbox): string[] {
  const level = privilege() ?? "user";
  const flag = (isSet: boolean): string => (isSet ? "1" : "0");
  return [
    ...["unshare", "--mount"],
    ...(level === "user" ? ["--user", "--map-current-user", "--keep-caps"] : []),
    ...(hasNetwork ? [] : ["--net"]),
    ...(hasProcesses ? [] : ["--pid", "--ipc", "--fork", "--kill-child", "--mount-proc"]),
    ...["perl", "-e", initScript, "--", overlayOptions[level], flag(!hasHost), flag(!hasNetwork)],
    ...[
      "setpriv",
      "--inh-caps=-all",
      "--ambient-caps=-all",
      `--bounding-set=${isTrusted ? hostPowers : everydayPowers}`,
    ],
    ...(isTrusted ? [] : ["--no-new-privs"]),
  ];
}

/** The mounts as the init script reads them: outer ones first. */
export function encodeMounts(mounts: readonly Mount[]): string {
  return mounts
    .toSorted((a, b) => a.path.length - b.path.length)
    .map((mount) => [mount.kind, mount.path, ...("source" in mount ? [mount.source] : [])].join("\0"))
    .join("\0\0");
}
