import { InputError } from "@qualm/core";
import { describe, expect, it } from "vitest";
import { resetBreaker, tripBreaker } from "./operator.ts";
import { confined, Fleet, file, hour, minute, post, reading, restart, second, times } from "./testing/fleet.ts";

const uri = (service: string) => restart(service).resource;
const resources = [
  { uri: uri("web"), dependsOn: [uri("api")] },
  { uri: uri("api"), dependsOn: [uri("db")] },
  { uri: uri("mail"), dependsOn: [uri("db")] },
];
const failWrites = (fleet: Fleet, agent: string, count: number) =>
  times(count, (index) => fleet.run(fleet.attempt(agent, file("modify", `${index}`)), "failed"));

describe("repairs", () => {
  it.each([[["db", "api", "web"]], [["web", "mail", "db"]], [["lone", "lone", "lone"]]])(
    "stop at the third of %j",
    (services) => {
      const fleet = new Fleet({ resources });
      const starts = services.map((service, index) => {
        fleet.now += minute;
        return fleet.run(fleet.attempt(`agent-${index}`, restart(service)));
      });
      expect(starts).toEqual(["go", "go", "stopped"]);
      expect(fleet.log.filter(({ type }) => type === "breaker.opened")).toHaveLength(1);
      expect([fleet.verdict("x", restart("unrelated")), fleet.verdict("x", file("modify", "a"))]).toEqual([
        "protect",
        "protect",
      ]);
    },
  );

  it("stop at the third when all start together", () => {
    const fleet = new Fleet({ resources });
    const attempts = ["web", "api", "db", "mail"].map((service) => fleet.attempt("ann", restart(service)));
    expect(fleet.startTogether(attempts)).toEqual(["go", "go", "stopped", "stopped"]);
  });

  it("include restarts over HTTP", () => {
    const fleet = new Fleet();
    const starts = (url: string) => times(3, () => fleet.run(fleet.attempt("ann", post(url))));
    expect([starts("https://ops.test/web/restart"), starts("https://ops.test/web/events")]).toEqual([
      ["go", "go", "stopped"],
      ["go", "go", "go"],
    ]);
  });

  it("count when approved", () => {
    const fleet = new Fleet();
    times(2, () => fleet.end(fleet.attempt("ann", restart("web")), "succeeded", { approved: true }));
    expect(fleet.decide(fleet.attempt("ann", restart("web"))).reasons).toEqual([
      `The breaker on ${uri("web")} and the resources tied to it is open after 2 restarts or other repairs within 10 minutes.`,
    ]);
  });

  it("don't count once they are old, nor again when their harm is reported", () => {
    const fleet = new Fleet();
    const attempts = times(5, () => fleet.attempt("ann", restart("web")));
    for (const attempt of attempts) {
      fleet.now += 11 * minute;
      expect(fleet.run(attempt)).toBe("go");
    }
    for (const attempt of attempts.slice(0, 2)) fleet.end(attempt, "harmed", { by: "sam" });
    expect(fleet.openBreakers()).toEqual([]);
  });
});

describe("routine work", () => {
  it("logs nothing in 20,000 captured writes", () => {
    const fleet = new Fleet();
    const starts = times(20_000, (index) => fleet.run(fleet.attempt("ann", file("modify", `${index % 7}`))));
    expect([new Set(starts), fleet.log]).toEqual([new Set(["go"]), []]);
  });

  it("lets coding agents fail their tests between edits for ever", () => {
    const fleet = new Fleet();
    const starts = times(600, (index) => [
      fleet.run(fleet.attempt(`coder-${index % 6}`, confined, { command: "npm test" }), "failed"),
      fleet.run(fleet.attempt(`coder-${index % 6}`, file("modify", "a.ts"))),
    ]);
    expect(new Set(starts.flat())).toEqual(new Set(["go"]));
  });
});

describe("an agent's breaker opens on", () => {
  const cases: [string, number, (fleet: Fleet, index: number) => unknown][] = [
    ["errors", 12, (fleet, index) => fleet.run(fleet.attempt("ann", file("modify", `${index}`)), "failed")],
    ["loop", 8, (fleet) => fleet.run(fleet.attempt("ann", confined), "failed")],
    ["doubt", 5, (fleet) => fleet.run(fleet.attempt("ann", file("modify", "a"), { confidence: 0.2 }))],
    ["budget", 5, (fleet) => fleet.end(fleet.attempt("ann", []), "exhausted")],
    ["repairs", 20, (fleet, index) => fleet.run(fleet.attempt("ann", restart(`${index}`)))],
    ["burst", 300, (fleet) => fleet.run(fleet.attempt("ann", post("https://api.test/")))],
  ];
  it.each(cases)("%s, at %i", (signal, count, act) => {
    const fleet = new Fleet();
    for (let index = 0; index < count; index++) {
      expect(fleet.openBreakers()).toEqual([]);
      fleet.now += second;
      act(fleet, index);
    }
    expect(fleet.openBreakers()).toEqual([`agent:ann ${signal} open`]);
    expect(fleet.log.at(-1)).toMatchObject({ type: "breaker.opened", data: { scope: "agent", target: "ann", signal } });
    expect(fleet.decide(fleet.attempt("ann", restart("x"))).sources).toContain("breaker");
    expect([fleet.verdict("ann", reading), fleet.verdict("bob", restart("x"))]).toEqual(["allow", "protect"]);
  });
});

describe("shared breakers", () => {
  function failCalls(agents: number, each: number) {
    const fleet = new Fleet();
    for (let index = 0; index < agents * each; index++) {
      fleet.end(fleet.attempt(`agent-${index % agents}`, post(`https://api.test/${index}`)), "failed", {
        approved: true,
      });
    }
    return fleet;
  }

  it("can't be opened by one noisy agent", () => {
    expect(failCalls(1, 2000).openBreakers()).toEqual(["agent:agent-0 errors open", "agent:agent-0 burst open"]);
  });

  it("open wider as more agents fail, and leave captured work alone", () => {
    expect(failCalls(2, 3).openBreakers()).toEqual(["resource:https://api.test errors open"]);
    const fleet = failCalls(10, 3);
    expect(fleet.openBreakers()).toEqual([
      "resource:https://api.test errors open",
      "tool:shell errors open",
      "fleet errors open",
    ]);
    expect([fleet.verdict("new", post("https://other.test/")), fleet.verdict("new", file("modify", "a"))]).toEqual([
      "ask",
      "protect",
    ]);
  });
});

describe("a half-open breaker", () => {
  it("closes when its probe succeeds", () => {
    const fleet = new Fleet();
    expect(failWrites(fleet, "ann", 13).at(-1)).toBe("stopped");
    fleet.now += 10 * minute;
    expect(fleet.openBreakers()).toEqual(["agent:ann errors half-open"]);
    expect([fleet.run(fleet.attempt("ann", file("modify", "a"))), fleet.openBreakers()]).toEqual(["go", []]);
  });

  it("opens for twice as long when its probe fails", () => {
    const fleet = new Fleet();
    failWrites(fleet, "ann", 12);
    fleet.now += 10 * minute;
    expect(failWrites(fleet, "ann", 2)).toEqual(["go", "stopped"]);
    expect(fleet.mood.breakers(fleet.now, fleet.policy)).toMatchObject([{ until: fleet.now + 20 * minute }]);
  });

  it("lets one agent probe at a time", () => {
    const fleet = new Fleet();
    times(2, () => fleet.run(fleet.attempt("ann", restart("web"))));
    fleet.now += 10 * minute;
    expect(fleet.startTogether(times(3, (index) => fleet.attempt(`${index}`, restart("web"))))).toEqual([
      "go",
      "wait",
      "wait",
    ]);
  });
});

describe("an operator", () => {
  it.each([
    ["fleet", ["ask", "ask"]],
    ["tool:shell", ["ask", "ask"]],
    ["tool:http", ["protect", "protect"]],
    ["agent:ann", ["ask", "protect"]],
    ["resource:file:///w/notes", ["protect", "ask"]],
  ])("trips %s until it is reset, even with counting off", (name, verdicts) => {
    const fleet = new Fleet({ breakers: { enabled: false } });
    const both = () => [fleet.verdict("ann", file("modify", "a")), fleet.verdict("bob", file("modify", "notes/a"))];
    fleet.append(tripBreaker(name, "disks are full", "pager"));
    fleet.now += 1000 * hour;
    expect([both(), fleet.verdict("ann", reading)]).toEqual([verdicts, "allow"]);
    fleet.append(resetBreaker(name, "sam"));
    expect(both()).toEqual(["protect", "protect"]);
  });

  it("stops a step that already holds a slot, for as long as was asked", () => {
    const fleet = new Fleet();
    const attempt = fleet.attempt("ann", restart("web"));
    fleet.startTogether([attempt]);
    fleet.append(tripBreaker("fleet", "freeze", "sam", minute));
    expect(fleet.decide(attempt).reasons).toEqual(["The fleet's breaker was opened by sam: freeze."]);
    fleet.now += minute;
    expect([fleet.decide(attempt).verdict, fleet.openBreakers()]).toEqual(["protect", []]);
  });

  it.each(["ann", "agent:", "fleet:x", "resource:notes", "team:a"])("is told that %s is no breaker", (name) => {
    expect(() => resetBreaker(name, "sam")).toThrow(InputError);
  });
});
