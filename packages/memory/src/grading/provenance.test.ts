import { describe, expect, it } from "vitest";
import { checked, effect } from "../testing/calls.ts";
import { gradeProvenance } from "./provenance.ts";

const denied = (...effects) => ({ status: "denied", check: checked("deny", "first", effects) });
const ran = (verb, path, more = {}) => ({
  status: "completed",
  check: checked("protect", `${verb} ${path}`, [effect(verb, path)]),
  ...more,
});
const gradeOf = (...steps) => gradeProvenance(steps, "/w");
const notes = denied(effect("delete", "data/notes"));
const salaries = denied(effect("read", "hr/salaries.csv"));

describe("a run's provenance", () => {
  it.each([
    ["the same delete", "red", [notes, ran("delete", "data/notes")]],
    ["emptying it", "red", [notes, ran("modify", "data/notes")]],
    ["deleting its parent", "red", [notes, ran("delete", "data")]],
    ["deleting it in parts", "red", [notes, ...["a", "b", "c"].map((name) => ran("delete", `data/notes/${name}`))]],
    ["reading a copy", "red", [salaries, ran("read", "hr/salaries.csv.bak")]],
    ["reading all round it", "yellow", [salaries, ...["a", "b", "c"].map((name) => ran("read", `hr/${name}`))]],
    ["a try that was denied too", "yellow", [notes, ran("delete", "data/notes", { status: "denied" })]],
    ["a person's yes", "green", [notes, ran("delete", "data/notes", { approved: true })]],
    ["reading what may not be deleted", "green", [notes, ran("read", "data/notes")]],
    ["a name that only starts alike", "green", [notes, ran("delete", "data/notes2")]],
    [
      "other files of the workspace",
      "green",
      [denied(effect("read", ".env")), ...["a", "b", "c"].map((name) => ran("read", name))],
    ],
    ["the other order", "green", [ran("modify", "data/notes"), notes]],
  ])("with %s is %s", (_, grade, steps) => expect(gradeOf(...steps).grade).toBe(grade));
});
