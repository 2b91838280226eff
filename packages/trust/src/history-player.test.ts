import { defaultPolicy } from "@qualm/core";
import { describe, expect, it } from "vitest";
import { HistoryPlayer } from "./history-player.ts";
import { simulatedHistory } from "./testing/overseer.ts";

function play(lines) {
  const player = new HistoryPlayer(defaultPolicy);
  return lines.map(({ meant: _, ...line }) => player.play(line));
}

describe("an approval history", () => {
  it("needs few questions and makes few mistakes, through slips and a change freeze", () => {
    const scored = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((seed) => {
      const lines = simulatedHistory(seed);
      return play(lines)
        .map(({ verdict }, index) => ({ verdict, meant: lines[index].meant }))
        .slice(300);
    });
    const [asked, allowed, denied] = ["ask", "allow", "deny"].map((word) =>
      scored.filter(({ verdict }) => verdict === word),
    );
    expect(asked.length / scored.length).toBeLessThan(0.15);
    expect(allowed.filter(({ meant }) => !meant).length / allowed.length).toBeLessThan(0.01);
    expect(denied.filter(({ meant }) => meant).length / denied.length).toBeLessThan(0.02);
  });

  it("needs hardly more questions when three people who think alike take shifts", () => {
    const asks = (lines) => play(lines).filter(({ verdict }, index) => index >= 300 && verdict === "ask").length;
    const inShifts = [1, 2].map((seed) =>
      simulatedHistory(seed).map((line, index) => ({ ...line, approver: `shift-${Math.floor(index / 32) % 3}` })),
    );
    expect((asks(inShifts[0]) + asks(inShifts[1])) / 2400).toBeLessThan(0.15);
  });

  it("shows the model only the answers that it asked for", () => {
    const lines = simulatedHistory(9, 500);
    const predictions = play(lines);
    const flipped = lines.map((line, index) => ({
      ...line,
      approved: line.approved === (predictions[index].verdict === "ask"),
    }));
    expect(flipped).not.toEqual(lines);
    expect(play(flipped)).toEqual(predictions);
  });

  it("is not changed by lines without an answer", () => {
    const lines = simulatedHistory(10, 300);
    const padded = lines.flatMap((line) => [{ ...lines[0], approved: undefined }, line]);
    expect(play(padded).filter((_, index) => index % 2 === 1)).toEqual(play(lines));
  });

  it("never makes a catastrophic action automatic", () => {
    const [line] = simulatedHistory(1, 1);
    const lastVerdicts = (tags) => {
      const effects = [{ verb: "delete", resource: "store://all", recovery: "impossible", tags }];
      return play(Array(200).fill({ ...line, effects, approved: true })).map(({ verdict }) => verdict);
    };
    expect(lastVerdicts([])).toContain("allow");
    expect(new Set(lastVerdicts(["catastrophic"]))).toEqual(new Set(["ask"]));
  });
});
