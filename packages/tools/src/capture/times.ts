import { type ChildProcessByStdio, spawn } from "node:child_process";
import { lutimesSync } from "node:fs";
import type { Socket } from "node:net";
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
/** An empty record ends a batch, and is answered with one byte. */
const setEach = String.raw`
  $/ = "\0";
  $| = 1;
  while (<STDIN>) {
    chomp;
    if ($_ eq "") { print "."; next }
    my @field = split / /, $_, 5;
    syscall $ARGV[0] + 0, -100, $field[4], pack("q4", @field), 0x100; # AT_FDCWD, AT_SYMLINK_NOFOLLOW
  }`;

type Setter = (batch: Buffer) => Promise<void>;

/** Forking for each step would cost more than undoing it, so one helper serves for as long as this process lives. */
let setter: Setter | undefined;

function startSetter(call: number): Setter {
  const child = spawn("/usr/bin/perl", ["-e", setEach, `${call}`], {
    cwd: "/",
    env: {},
    stdio: ["pipe", "pipe", "ignore"],
  }) as ChildProcessByStdio<Socket, Socket, null>;
  const waiting: (() => void)[] = [];
  const answer = (count: number): void => {
    for (const resolve of waiting.splice(0, count)) resolve();
    if (waiting.length === 0) for (const handle of [child, child.stdin, child.stdout]) handle.unref();
  };
  const giveUp = (): void => {
    setter = undefined;
    answer(waiting.length);
  };
  child.on("error", giveUp).on("exit", giveUp);
  child.stdin.on("error", () => {});
  child.stdout.on("data", (bytes: Buffer) => answer(bytes.length));
  return (batch) =>
    new Promise((resolve) => {
      waiting.push(resolve);
      for (const handle of [child, child.stdout]) handle.ref();
      child.stdin.write(batch);
    });
}

/** Adds the nanoseconds that Node drops, where the system call is at hand. */
export async function sharpenTimes(entries: readonly (readonly [string, Entry])[]): Promise<void> {
  const call = utimensatByMachine[`${process.platform} ${process.arch}`];
  if (!call || entries.length === 0) return;
  const split = (timeNs: string): string => `${BigInt(timeNs) / 10n ** 9n} ${BigInt(timeNs) % 10n ** 9n}`;
  const records = entries.flatMap(([path, { accessedNs, modifiedNs }]) => [
    Buffer.from(`${split(accessedNs)} ${split(modifiedNs)} `),
    Buffer.from(native(`${path}\0`)),
  ]);
  setter ??= startSetter(call);
  await setter(Buffer.concat([...records, Buffer.from("\0")]));
}
