import { existsSync, readFileSync } from "node:fs";
import { release } from "node:os";

/** Where Qualm's own helpers are looked for. An action's PATH is never trusted with that. */
export const systemPath = "/usr/bin:/bin:/usr/sbin:/sbin";
const sysAdminBit = 1n << 21n;

/** `root` may mount by itself. `user` needs a user namespace for that. */
export type Privilege = "root" | "user";
let found: { privilege: Privilege | undefined } | undefined;

function read(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8").trim() : "";
}

function detect(): Privilege | undefined {
  const [major = 0, minor = 0] = release().split(".").map(Number);
  // mount_setattr came with Linux 5.12.
  if (process.platform !== "linux" || major * 1000 + minor < 5012) return undefined;
  const isInstalled = (program: string): boolean =>
    systemPath.split(":").some((bin) => existsSync(`${bin}/${program}`));
  if (!["unshare", "setpriv", "perl"].every(isInstalled)) return undefined;

  const status = read("/proc/self/status");
  const capabilities = BigInt(`0x${/^CapEff:\s*(\w+)/m.exec(status)?.[1] ?? 0}`);
  const isFirstNamespace = /\s4294967295$/.test(read("/proc/self/uid_map"));
  if (capabilities & sysAdminBit && isFirstNamespace) return "root";
  const isForbidden =
    // Container runtimes filter out `unshare` by default.
    /^Seccomp:\s*2/m.test(status) ||
    ["", "0"].includes(read("/proc/sys/user/max_user_namespaces")) ||
    read("/proc/sys/kernel/unprivileged_userns_clone") === "0" ||
    read("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") === "1";
  return isForbidden ? undefined : "user";
}

export function privilege(): Privilege | undefined {
  found ??= { privilege: detect() };
  return found.privilege;
}

/** Judged from the system's settings, without starting anything. If it then fails, unreadable code does not run. */
export function confinementAvailable(): boolean {
  return privilege() !== undefined;
}
