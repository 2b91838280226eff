import type { CallResult } from "@qualm/runtime";

/** Tells an agent why its call did not run, and what to do about it. */
export function refusalOf({ status, reasons, error, approval, until }: CallResult): string {
  const why = reasons.join(" ");
  if (status === "denied") return `Qualm denied this call. ${why} Don't try for the same effect in another way.`;
  if (status === "rejected") return `This call did not run: ${error} Don't try for the same effect in another way.`;
  if (status !== "waiting") return `Qualm did not let this call run: ${error}`;
  if (until !== undefined) {
    return `Qualm holds this call back until ${new Date(until).toISOString()}. ${why} Make the same call again then.`;
  }
  return (
    `This call needs a person's approval, and has not run. ${why} ` +
    `Ask the user to run \`qualm approve ${approval?.id}\` in a terminal of their own, then make the same call again.`
  );
}
