import * as fc from "fast-check";
import type { Call } from "./step.ts";

/** The workspace that the random actions start from. */
export const startingFiles = `
  mkdir -p d/e empty; echo alpha > a; seq 3000 > b; echo in > d/a; echo deep > d/e/b; ln -s a soft; ln d/a hard
  chmod 640 b; touch -d 2001-01-01 a d/e`;

const path = fc.constantFrom(
  "a",
  "b",
  "c",
  "d",
  "d/a",
  "d/c",
  "d/e",
  "d/e/b",
  "empty",
  "empty/a",
  "soft",
  "hard",
  "n/m",
);

const command = fc.tuple(path, path, fc.nat(99)).chain(([p, q, n]) =>
  fc.constantFrom(
    `echo ${n} > ${p}`,
    `echo ${n} >> ${p}`,
    `seq ${n}00 >> ${p}`,
    `rm -rf ${p}`,
    `mkdir -p ${p}`,
    `mv ${p} ${q}`,
    `mv -T ${p} ${q}`,
    // How far a folder gets copied into itself depends on inode numbers.
    `cp -a ${p} ${q.startsWith(p) ? "c2" : q}`,
    `ln ${p} ${q}`,
    `ln -sfn nowhere${n} ${p}`,
    `chmod 7${n % 8}0 ${p}`,
    `sed -i s/[a1]/${n}/ ${p}`,
    `touch ${p}`,
    `truncate -s ${n} ${p}`,
  ),
);

export const script = fc.array(command, { minLength: 1, maxLength: 4 }).map((lines) => lines.join("; "));

/** A shell script in a form that Qualm can't read. */
export function opaque(text: string, more: object = {}): Call {
  return ["shell", { command: `perl -e 'exec "bash", "-c", $ENV{SCRIPT}'`, env: { SCRIPT: text }, ...more }];
}

export const fileCall: fc.Arbitrary<Call> = fc
  .tuple(path, path, fc.constantFrom("", "short\n", "long ".repeat(3000)), fc.boolean())
  .chain(([p, q, content, append]) =>
    fc.constantFrom<Call>(
      ["fs.write", { path: p, content, append }],
      ["fs.delete", { path: p }],
      ["fs.move", { from: p, to: q }],
    ),
  );
