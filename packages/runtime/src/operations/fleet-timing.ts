import { messageOf, type Schedule } from "@qualm/core";
import { Cron } from "croner";

const shorthand = /^@(?:hourly|daily|weekly|monthly|yearly)$/;
const value = "(?:\\d+|[a-z]{3})";
const part = `(?:${value}|(?:\\*|${value}-${value})(?:/\\d+)?)`;
const field = new RegExp(`^${part}(?:,${part})*$`, "i");

/** The first firing after a time. Intervals count from 1970, as Temporal's do, so every process finds the same times. */
export function nextFiring({ cron, every, timeZone }: Omit<Schedule, "name" | "agent">, after: number): number {
  if (every !== undefined) return (Math.floor(after / every) + 1) * every;
  const next = new Cron(`${cron}`, { timezone: timeZone ?? "UTC" }).nextRun(new Date(after));
  return next?.getTime() ?? Number.POSITIVE_INFINITY;
}

/** Only what means the same here and to Temporal passes. */
export function cronFault(cron: string): string | undefined {
  const fields = cron.split(/\s+/);
  if (!shorthand.test(cron)) {
    if (fields.length !== 5 || !fields.every((each) => field.test(each)))
      return 'expected five fields (minute, hour, day, month, weekday) as in "30 3 * * mon-fri", or @hourly, @daily, @weekly, @monthly or @yearly';
    if (fields[2] !== "*" && fields[4] !== "*")
      return "a day and a weekday together mean either to some programs and both to others; write two schedules";
  }
  try {
    return Number.isFinite(nextFiring({ cron }, Date.now())) ? undefined : "that date never comes";
  } catch (error) {
    return messageOf(error).replace(/^CronPattern: /, "");
  }
}

/** The zone's name as the time zone database spells it, if it has one. */
export function knownTimeZone(name: string): string | undefined {
  try {
    // Abbreviations are ambiguous, and offsets know nothing of summer time.
    const isName = name.includes("/") || /^(?:UTC|GMT)$/i.test(name);
    return isName ? new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone : undefined;
  } catch {
    return undefined;
  }
}
