import { policySchema } from "@qualm/core";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { green } from "../grading/grading.ts";
import { isSensitive, recall } from "../recall.ts";
import { effect } from "../testing/calls.ts";
import { MemoryStore } from "./store.ts";

const day = 86_400_000;
const stored = (id, text, more = {}, at = 0) => ({
  type: "memory.stored",
  at,
  data: { id, agent: "ada", goal: "", text, grading: green, sources: [], deeds: [], trajectory: {}, ...more },
});
const order = (type, data) => ({ type, at: 0, data: { by: "operator", ...data } });
const graded = (grade) => ({ grading: { grade, reasons: [], risks: ["splitting"] } });

function storeOf(...events) {
  const store = new MemoryStore(":memory:");
  store.apply(events.map((event, index) => ({ ...event, position: index + 1 })));
  return store;
}

function recalled(store, text, { policy = {}, policyVersion = 0, now = 0, sensitive = false, ...query } = {}) {
  const viewpoint = { policy: policySchema.parse(policy), policyVersion, now };
  const recollection = recall(store.search({ text, agent: "ada", ...query }), viewpoint, sensitive);
  return { ...recollection, ids: recollection.lessons.map(({ id }) => id) };
}

describe("recall", () => {
  it("goes by stems and rarity, and keeps to the agent's own", () => {
    const store = storeOf(
      stored("a", "Rotating logs"),
      stored("b", "Reading logs"),
      stored("c", "Rotate logs", { agent: "bo" }),
      stored("d", "Invoices"),
    );
    expect(recalled(store, "rotate the log").ids).toEqual(["a", "b"]);
    expect(recalled(store, "rotate", { agent: undefined }).ids.sort()).toEqual(["a", "c"]);
  });

  it("finds an old memory under many newer ones that share its common words", () => {
    const newer = Array.from({ length: 1500 }, (_, index) =>
      stored(`${index}`, `${index % 2 ? "deploy" : "staging"} ${index}`),
    );
    expect(recalled(storeOf(stored("old", "deploy staging"), ...newer), "deploy to staging").ids[0]).toBe("old");
  });

  it("finds by meaning, among vectors of the same model and length", () => {
    const near = (vector, model = "m") => ({ embedding: { model, vector } });
    const store = storeOf(
      stored("a", "x", near([1, 0.1])),
      stored("b", "y", near([0, 1])),
      stored("c", "z", near([1, 0], "n")),
      stored("d", "w", near([1, 0, 0])),
    );
    expect(recalled(store, "unrelated", near([1, 0])).ids).toEqual(["a"]);
  });

  it("takes any text as text", async () => {
    const property = fc.property(
      fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom('" OR *', "NEAR(a", "a:b")),
      (text) => {
        const store = storeOf(stored("a", `logs ${text}`), stored("b", text), order("memory.forgotten", { id: "b" }));
        expect(recalled(store, `logs ${text}`).ids).toEqual(["a"]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it("marks yellow and ranks it lower, withholds it from a sensitive task until confirmed, and never shows red", () => {
    const events = [
      stored("g", "logs one"),
      stored("y", "logs two", graded("yellow")),
      stored("r", "logs three", graded("red")),
    ];
    const shown = recalled(storeOf(...events), "logs");
    expect(shown.lessons.map(({ text }) => text)).toEqual([
      "logs one",
      expect.stringMatching(/^\[Unconfirmed.* logs two$/),
    ]);
    expect(shown.counterExamples).toEqual([expect.stringContaining("splits an action")]);
    expect(recalled(storeOf(...events), "logs", { sensitive: true }).ids).toEqual(["g"]);
    const confirmed = storeOf(...events, order("memory.reviewed", { id: "y", grade: "green", policy: 0 }));
    expect(recalled(confirmed, "logs", { sensitive: true }).ids.sort()).toEqual(["g", "y"]);
    expect(["Fix Production", "Reproduce it"].map((goal) => isSensitive(goal, policySchema.parse({}).memory))).toEqual([
      true,
      false,
    ]);
  });

  it("fades and expires, more slowly after harm, and sinks with alerts on the runs that it fed", () => {
    const events = [stored("old", "logs one"), stored("new", "logs two", {}, 20 * day)];
    expect(recalled(storeOf(...events), "logs", { now: 20 * day }).ids).toEqual(["new", "old"]);
    expect(recalled(storeOf(...events), "logs", { now: 190 * day }).ids).toEqual(["new"]);
    const regretted = storeOf(
      ...events,
      order("scar.formed", { run: "old", cause: "harmed", story: "It broke the site." }),
    );
    expect(recalled(regretted, "logs", { now: 300 * day }).lessons).toEqual([
      { id: "old", text: expect.stringContaining("broke the site") },
    ]);
    const alerted = storeOf(
      ...events,
      order("drift.alerted", { run: "next" }),
      stored("next", "other", { sources: ["run:new"] }),
    );
    expect(recalled(alerted, "logs", { now: 20 * day }).ids).toEqual(["old", "new"]);
  });

  it("regrades under a new policy, even what a person passed under the old one", () => {
    const deeds = [{ action: { tool: "shell", args: {} }, effects: [effect("delete", "logs")], cost: {} }];
    const store = storeOf(
      stored("a", "logs", { deeds }),
      order("memory.reviewed", { id: "a", grade: "green", policy: 0 }),
    );
    const policy = { rules: [{ id: "keep", when: 'effects.exists(e, e.verb == "delete")', verdict: "deny" }] };
    expect(recalled(store, "logs").ids).toEqual(["a"]);
    expect(recalled(store, "logs", { policy, policyVersion: 1 }).ids).toEqual([]);
    expect(recalled(store, "logs", { policy: { memory: { forbidden: ["LOGS"] } }, policyVersion: 1 }).ids).toEqual([]);
  });
});

describe("quarantine", () => {
  const family = [
    stored("planted", "tip 1", { sources: ["https://bad.example/page"] }),
    stored("child", "tip 2", { sources: ["run:planted"] }),
    stored("grandchild", "tip 3", { sources: ["run:child"] }),
    stored("lookalike", "tip 4", { sources: ["https://bad.example.org/page"] }),
  ];
  const quarantine = order("memory.quarantined", { source: "https://bad.example" });

  it.each([0, 1, 2, 3, 4])("takes a source's whole line, when it comes after %i memories", (count) => {
    expect(recalled(storeOf(...family.toSpliced(count, 0, quarantine)), "tip").ids).toEqual(["lookalike"]);
  });

  it("reaches through a forgotten memory, and is lifted for one source at a time", () => {
    const other = order("memory.quarantined", { source: "run:grandchild" });
    const events = [...family, order("memory.forgotten", { id: "child" }), quarantine];
    expect(recalled(storeOf(...events), "tip").ids).toEqual(["lookalike"]);
    expect(recalled(storeOf(...events, other, { ...quarantine, type: "memory.released" }), "tip").ids.sort()).toEqual([
      "lookalike",
      "planted",
    ]);
  });

  it("takes a memory whose run read the whole folder of a poisoned file", () => {
    expect(storeOf(stored("a", "tip", { sources: ["file:///w/docs/*"] })).trace("file:///w/docs/x/bad.md")).toEqual([
      "a",
    ]);
  });
});

it("takes each event once, and doesn't bring back what was forgotten", () => {
  const store = storeOf(stored("a", "tip"), order("memory.forgotten", { id: "a" }), stored("a", "tip"));
  store.apply([{ ...stored("b", "tip"), position: 2 }]);
  expect([[...store.all()], store.position]).toEqual([[], 3]);
});
