import ms, { type StringValue } from "ms";
import { z } from "zod";

const advice = 'expected a duration with its unit, such as "30s", "10m" or "7d"';

/** Reads "30s" or "7d" as milliseconds. A bare number is refused: seconds and milliseconds are both fair guesses. */
export const durationSchema = z.string(advice).transform((text, context) => {
  const milliseconds = /^\d.{0,50}[a-z]$/i.test(text) ? ms(text as StringValue) : Number.NaN;
  if (Number.isFinite(milliseconds)) return Math.round(milliseconds);
  context.addIssue({ code: "custom", message: advice });
  return z.NEVER;
});

export function formatDuration(milliseconds: number): string {
  return ms(Math.round(milliseconds), { long: true });
}
