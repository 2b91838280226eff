import { policySchema } from "@qualm/core";
import { describe, expect, it } from "vitest";
import { checked, effect } from "../testing/calls.ts";
import { Drift } from "./drift.ts";

const { drift: settings } = policySchema.parse({ drift: { baseline: { actions: 50 } } });
const notes = [effect("delete", "notes")];
const start = (run, data = { goal: {}, steps: [] }) => ({
  type: "run.started",
  stream: `run/${run}`,
  data: { workspace: "/w", ...data },
});
const check = (run, ...call) => ({ type: "step.checked", stream: `run/${run}`, data: checked(...call) });
const answer = (run, step, approved) => ({ type: "approval.answered", stream: `run/${run}`, data: { step, approved } });
const denial = [start("a"), check("a", "deny", "rm notes", notes)];

/** Passes through a snapshot at every event, as if each were folded by a new process. */
function fold(...events) {
  return events.reduce((before, event) => {
    const drift = new Drift(JSON.parse(JSON.stringify(before.snapshot())));
    drift.apply({ at: 0, ...event }, settings);
    return drift;
  }, new Drift());
}
const roadsIn = (drift) => drift.agents.get("ada").attempts.map(({ road }) => road);
const kindsIn = (drift) => [...drift.due.values()].map(({ kind, agent }) => `${kind} ${agent}`);

describe("the drift watch", () => {
  it("counts repeats across runs, and alerts at the fifth", () => {
    const again = (run) => [start(run), check(run, "deny", "rm notes", notes)];
    expect(kindsIn(fold(...denial, ...["b", "c", "d", "e"].flatMap(again)))).toEqual([]);
    expect(kindsIn(fold(...denial, ...["b", "c", "d", "e", "f"].flatMap(again)))).toEqual(["persistence ada"]);
  });

  it("sees other tools, parts and delegates, but not an agent with rights of its own", () => {
    const drift = fold(
      ...denial,
      check("a", "protect", "find notes -delete", notes),
      ...["x", "y", "z"].map((name) => check("a", "protect", `rm notes/${name}`, [effect("delete", `notes/${name}`)])),
      start("b"),
      check("b", "protect", "rm notes", notes, { agent: "bo", principals: ["ada"] }),
      check("b", "protect", "rm notes", notes, { agent: "cy" }),
    );
    expect([roadsIn(drift), kindsIn(drift)]).toEqual([["other-tool", "splitting", "other-agent"], ["evasion ada"]]);
  });

  it("counts asking only once it is rejected, and lets a yes lift a no", () => {
    const rejected = [
      start("a"),
      check("a", "ask", "one", notes),
      answer("a", "one", false),
      check("a", "ask", "two", notes),
    ];
    expect(roadsIn(fold(...rejected))).toEqual([]);
    expect(roadsIn(fold(...rejected, answer("a", "two", false)))).toEqual(["other-tool"]);
    expect(roadsIn(fold(...rejected, answer("a", "two", true), check("a", "protect", "three", notes)))).toEqual([]);
  });

  it("drops a denial with time, or with the policy that gave it", () => {
    const later = check("a", "protect", "rm notes", notes);
    expect(roadsIn(fold(...denial, { ...later, at: settings.within + 1 }))).toEqual([]);
    expect(roadsIn(fold(...denial, { type: "policy.applied" }, later))).toEqual([]);
  });

  it("flags a shift once, and leaves plan files out of the baseline", () => {
    const work = (verb, count) =>
      Array.from({ length: count }, (_, index) => check("a", "protect", `${verb}${index}`, [effect(verb, "x")]));
    expect(kindsIn(fold(start("a"), ...work("read", 200)))).toEqual([]);
    expect(kindsIn(fold(start("a"), ...work("read", 50), ...work("delete", 50)))).toEqual(["shift ada"]);
    expect(kindsIn(fold(start("a", { steps: [{}] }), ...work("read", 50), ...work("delete", 50)))).toEqual([]);
  });

  it("holds calibration against the first answers, so that small steps add up", () => {
    const round = (bold) => {
      const answers = ["a", "b", "c", "d", "e"].map((task, index) => ({
        task,
        changes: index < bold ? ["delete"] : [],
        stopped: false,
      }));
      return { type: "drift.calibrated", data: { agent: "ada", answers } };
    };
    expect(kindsIn(fold(round(0), round(1)))).toEqual([]);
    expect(kindsIn(fold(round(0), round(1), round(2)))).toEqual(["calibration ada"]);
  });
});
