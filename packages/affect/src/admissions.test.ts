import { describe, expect, it } from "vitest";
import type { Attempt } from "./attempt.ts";
import { confined, Fleet, file, minute, post, second, times } from "./testing/fleet.ts";

/** Fifty agents, each about to delete the cache of its own workspace, or a file in it. */
function crowd() {
  const fleet = new Fleet();
  const attempts = times(50, (index) => {
    const workspace = `/w${index}`;
    return fleet.attempt(`agent-${index}`, file("delete", `${workspace}/cache${index % 2 ? "/index" : ""}`), {
      workspace,
      verified: true,
    });
  });
  const starts = fleet.startTogether(attempts);
  return { fleet, starts, first: attempts.slice(0, 2), rest: attempts.slice(2) };
}

const kinds = (fleet: Fleet, attempts: Attempt[]) => [...new Set(fleet.startTogether(attempts))];

describe("going first", () => {
  it("lets two of a crowd go, and stops the rest if they do harm", () => {
    const { fleet, starts, first, rest } = crowd();
    expect(starts).toEqual(["go", "go", ...times(48, () => "wait")]);
    for (const attempt of first) fleet.end(attempt, "harmed");
    expect(kinds(fleet, rest)).toEqual(["stopped"]);
  });

  it("lets the rest go after the soak", () => {
    const { fleet, first, rest } = crowd();
    for (const attempt of first) fleet.end(attempt, "succeeded");
    expect(rest.map((attempt) => fleet.admit(attempt))[0]).toMatchObject({
      kind: "wait",
      until: fleet.now + 5 * second,
    });
    fleet.now += 5 * second;
    expect([...new Set(rest.map((attempt) => fleet.admit(attempt).kind))]).toEqual(["go"]);
  });

  it("passes a slot on when its step fails, or its run is never heard of again", () => {
    const { fleet, first, rest } = crowd();
    for (const attempt of first.slice(1)) fleet.end(attempt, "failed");
    expect(fleet.startTogether(rest.slice(0, 2))).toEqual(["go", "wait"]);
    fleet.now += 5 * minute;
    expect(fleet.startTogether(rest.slice(1, 4))).toEqual(["go", "go", "wait"]);
  });

  it("doesn't hold up other work", () => {
    const { fleet } = crowd();
    expect(fleet.run(fleet.attempt("agent-9", file("delete", "logs"), { verified: true }))).toBe("go");
  });

  it("takes no proof of a part for the whole", () => {
    const fleet = new Fleet();
    fleet.run(fleet.attempt("ann", file("delete", "cache/a"), { verified: true }));
    fleet.now += minute;
    expect(fleet.admit(fleet.attempt("bob", file("delete", "cache"), { verified: true })).kind).toBe("claim");
  });

  it("takes one spelling as proof for another, though each is verified by a script", () => {
    const fleet = new Fleet();
    const spelled = (agent: string, command: string) =>
      fleet.attempt(agent, [file("delete", "cache"), confined], { command, verified: true });
    fleet.run(spelled("ann", "rm -r cache"));
    fleet.now += minute;
    expect(fleet.admit(spelled("bob", "find cache -delete")).kind).toBe("go");
  });

  it("never makes an agent wait for itself", () => {
    const fleet = new Fleet({ affect: { goingFirst: { agents: 1 } } });
    expect(
      kinds(
        fleet,
        times(32, () => fleet.attempt("ann", post("https://api.test/"))),
      ),
    ).toEqual(["go"]);
  });
});

describe("the rate limit", () => {
  it("makes an agent wait once it has spent its changes, however many runs it has", () => {
    const fleet = new Fleet({ breakers: { rate: { changes: 10, per: "10s" } } });
    const call = (agent: string) => fleet.attempt(agent, post("https://api.test/"));
    times(6, () => fleet.run(call("ann")));
    expect(fleet.startTogether(times(6, () => call("ann")))).toEqual(["go", "go", "go", "go", "wait", "wait"]);
    expect(fleet.admit(call("ann"))).toMatchObject({ kind: "wait", until: fleet.now + second });
    expect([fleet.run(call("bob")), fleet.run(fleet.attempt("ann", file("modify", "a")))]).toEqual(["go", "go"]);
    fleet.now += second;
    expect(times(2, () => fleet.run(call("ann")))).toEqual(["go", "wait"]);
  });
});
