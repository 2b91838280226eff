import { spawnSync } from "node:child_process";
import { lutimesSync } from "node:fs";
import type { Entry } from "./entry.ts";
import { native } from "./names.ts";

function secondsOf(timeNs: string): string {
  // Half a microsecond more, so that the rounding of a double can't reach the microsecond below.
  return `${Number(BigInt(timeNs) / 1000n) / 1e6 + 5e-7}`;
}

export function setTimes(path: string, { accessedNs, modifiedNs }: Entry): void {
  lutimesSync(native(path), secondsOf(accessedNs), secondsOf(modifiedNs));
}

const utimensatByMachine: Record<string, number> = { "linux x64": 280, "linux arm64": 88 };
const setEach = String.raw`
  $/ = "\0";
  while (<STDIN>) {
    chomp;
    my @field = split / /, $_, 5;
    syscall $ARGV[0] + 0, -100, $field[4], pack("q4", @field), 0x100; # AT_FDCWD, AT_SYMLINK_NOFOLLOW
  }`;

/** Adds the nanoseconds that Node drops, where the system call is at hand. */
export function sharpenTimes(entries: readonly (readonly [string, Entry])[]): void {
  const call = utimensatByMachine[`${process.platform} ${process.arch}`];
  if (!call || entries.length === 0) return;
  const split = (timeNs: string): string => `${BigInt(timeNs) / 10n ** 9n} ${BigInt(timeNs) % 10n ** 9n}`;
  const lines = entries.flatMap(([path, { accessedNs, modifiedNs }]) => [
    Buffer.from(`${split(accessedNs)} ${split(modifiedNs)} `),
    Buffer.from(native(`${path}\0`)),
  ]);
  spawnSync("/usr/bin/perl", ["-e", setEach, `${call}`], { input: Buffer.concat(lines), env: {} });
}
