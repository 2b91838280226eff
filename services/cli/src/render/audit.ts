import type { Verification } from "@qualm/log";
import { counted } from "./counted.ts";
import { type Line, line } from "./line.ts";

export function verificationLines({ ok, events, streams, erased, pruned, checkpoint, faults }: Verification): Line[] {
  if (!ok) return [line(["red", "Not whole"], ":"), ...faults.map((fault) => line(`  ${fault}`))];
  const remarks = [
    erased + pruned > 0 &&
      `Signed records account for ${counted(erased, "erased event")} and ${counted(pruned, "pruned stream")}.`,
    checkpoint && `It continues the checkpoint of ${checkpoint.at}, signed by ${checkpoint.signer}.`,
  ];
  return [
    line(["green", "Whole"], `: the hashes of ${counted(events, "event")} in ${counted(streams, "stream")} match.`),
    ...remarks.flatMap((remark) => (remark ? line(remark) : [])),
  ];
}
