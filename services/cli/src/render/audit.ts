import type { Verification } from "@qualm/log";
import { type Line, line } from "./line.ts";

export function verificationLines({ ok, events, streams, erased, pruned, checkpoint, faults }: Verification): Line[] {
  if (!ok) return [line(["red", "Not whole"], ":"), ...faults.map((fault) => line(`  ${fault}`))];
  const remarks = [
    erased + pruned > 0 && `Signed records account for ${erased} erased events and ${pruned} pruned streams.`,
    checkpoint && `It continues the checkpoint of ${checkpoint.at}, signed by ${checkpoint.signer}.`,
  ];
  return [
    line(["green", "Whole"], `: ${events} events in ${streams} streams match their hashes.`),
    ...remarks.flatMap((remark) => (remark ? line(remark) : [])),
  ];
}
