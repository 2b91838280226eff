import { defaultPolicy } from "@qualm/core";
import { describe, expect, it } from "vitest";
import { upperBound } from "./binomial-bound.ts";
import { reportOn } from "./report.ts";
import { Tally } from "./tally.ts";
import { day } from "./testing/pupil.ts";

const answered = (data) => ({ type: "trust.answered", data: { kind: "answer", approved: true, ...data } });
const checked = (step, verdict) => ({
  type: "step.checked",
  data: { step, decision: { verdict, sources: ["cost", "trust"] } },
});
const ended = (status) => ({ type: "run.ended", data: { status } });
const spotCheck = { p: 0.99, level: "high", spotCheck: true };

function report(events, now = 0) {
  const tally = new Tally(defaultPolicy.trust);
  for (const event of events) tally.apply({ at: 0, stream: "run/a", ...event });
  return reportOn(tally, now, defaultPolicy.trust);
}

describe("the trust report", () => {
  it("has the exact binomial bound", () => {
    expect(upperBound(0, 0)).toBe(1);
    expect(upperBound(0, 300)).toBeCloseTo(1 - 0.05 ** (1 / 300), 8);
    expect(upperBound(1, 10)).toBeCloseTo(0.39416, 4);
    expect(upperBound(1000, 100_000)).toBeCloseTo(0.01053, 4);
  });

  it("counts each step once, and wrong allows from spot checks alone", () => {
    const result = report([
      ...[checked("1", "allow"), checked("1", "allow"), checked("2", "deny"), checked("3", "allow")],
      { type: "approval.answered", data: { step: "3" } },
      checked("3", "allow"),
      answered({ reading: spotCheck }),
      answered({ reading: spotCheck, approved: false }),
      answered({ reading: spotCheck, approved: false, objection: "not-now" }),
      answered({ kind: "demonstration" }),
      ended("denied"),
      { ...ended("completed"), at: day },
    ]);
    expect(result).toMatchObject({ questions: 3, allowed: 1, refused: 1, autonomy: 0.4, accuracy: 0.5 });
    expect(result).toMatchObject({ spotChecks: 2, wrongAllowRate: 0.5, taskSuccess: 0.5, warnings: [] });
    expect(result.days.map((each) => [each.day, each.taskSuccess])).toEqual([
      ["1970-01-01", 0],
      ["1970-01-02", 1],
    ]);
  });

  it("warns of too many questions and of hasty answers, for a week", () => {
    const answers = (count, answerMs) => Array(count).fill(answered({ answerMs }));
    expect(report(answers(40, 9000)).warnings).toEqual([]);
    expect(report(answers(41, 9000)).warnings).toEqual([expect.stringContaining("41 questions")]);
    expect(report(answers(6, 400)).warnings).toEqual([expect.stringContaining("too soon to have been read")]);
    expect(report(answers(41, 400), 8 * day).warnings).toEqual([]);
  });
});
