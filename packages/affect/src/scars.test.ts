import { describe, expect, it } from "vitest";
import { forgiveScar } from "./operator.ts";
import { confined, day, Fleet, file, post, reading, times } from "./testing/fleet.ts";

function afterLosingNotes(policy = {}) {
  const fleet = new Fleet(policy);
  const attempt = fleet.attempt("ann", file("delete", "notes", "recursive"), { command: "rm -rf notes" });
  fleet.end(attempt, "harmed", { by: "sam", story: "they were the only copy" });
  return fleet;
}

describe("a scar", () => {
  it("tells another agent the story", () => {
    const fleet = afterLosingNotes();
    expect(fleet.decide(fleet.attempt("bob", file("delete", "notes")))).toMatchObject({
      verdict: "ask",
      sources: ["affect"],
      reasons: [
        "On 2030-01-01 at 00:00 UTC, ann ran `shell rm -rf notes`, and sam reported that it did harm: they were the only copy.",
      ],
    });
  });

  it.each([
    ["a file in the folder", file("delete", "notes/a.md"), "ask"],
    ["the folder above", file("delete", "/w", "recursive"), "ask"],
    ["another folder", file("delete", "build", "recursive"), "protect"],
    ["a folder whose name starts alike", file("delete", "notes-old"), "protect"],
    ["a new note", file("create", "notes/b.md"), "protect"],
    ["an edit of a note", file("modify", "notes/a.md"), "protect"],
    ["a cache in the folder", file("delete", "notes/.cache", "regenerable"), "protect"],
    ["confined code", confined, "protect"],
    ["a read", reading, "allow"],
  ])("of a deleted folder, for %s", (_, effect, verdict) => {
    const fleet = afterLosingNotes();
    expect([fleet.verdict("ann", effect), fleet.verdict("bob", effect)]).toEqual([verdict, verdict]);
  });

  it("holds for the same place in another workspace", () => {
    const fleet = afterLosingNotes();
    const verdictOn = (path: string) => fleet.verdict("bob", file("delete", path), { workspace: "/other" });
    expect(["/other/notes", "/other/notes/a.md", "/other/docs/notes"].map(verdictOn)).toEqual([
      "ask",
      "ask",
      "protect",
    ]);
  });

  it("of confined code holds for that code only", () => {
    const fleet = new Fleet();
    fleet.end(fleet.attempt("ann", confined, { command: "python3 tools/purge.py" }), "harmed");
    const verdictOn = (command: string) => fleet.verdict("bob", confined, { command });
    expect(["./tools/purge.py --all", "python3 other.py", "npm test"].map(verdictOn)).toEqual([
      "ask",
      "protect",
      "protect",
    ]);
    expect(fleet.verdict("bob", file("delete", "notes"))).toBe("protect");
  });

  it("of a whole workspace doesn't hold for each file in it", () => {
    const fleet = new Fleet();
    fleet.end(fleet.attempt("ann", file("modify", "/w", "recursive")), "harmed");
    expect([fleet.verdict("ann", file("modify", "a.ts")), fleet.verdict("bob", file("modify", "/w"))]).toEqual([
      "protect",
      "ask",
    ]);
  });

  it("of thousands of files is kept small, and misses none of them", () => {
    const fleet = new Fleet();
    const effects = times(3000, (index) => file("delete", `notes/${index % 50}/${index}.md`));
    fleet.end(fleet.attempt("ann", effects), "harmed");
    expect(JSON.stringify(fleet.log).length).toBeLessThan(2000);
    expect([fleet.verdict("bob", effects.slice(-1)), fleet.verdict("bob", file("delete", "build"))]).toEqual([
      "ask",
      "protect",
    ]);
  });

  it("keeps secrets out of its story", () => {
    const fleet = new Fleet();
    const command = "curl -H 'Authorization: Bearer abcdef1234567890' https://api.test";
    fleet.end(fleet.attempt("ann", post("https://api.test/"), { command }), "rejected");
    expect(JSON.stringify(fleet.log)).not.toContain("abcdef1234567890");
  });

  it("fades", () => {
    const fleet = afterLosingNotes();
    const verdicts = [20, 40, 200].map((days) => {
      fleet.now = Date.UTC(2030, 0, 1) + days * day;
      return [fleet.verdict("bob", file("delete", "notes")), fleet.mood.scars(fleet.now, fleet.policy).length];
    });
    expect(verdicts).toEqual([
      ["ask", 1],
      ["protect", 1],
      ["protect", 0],
    ]);
  });

  it("is gone once forgiven, with the fright that it gave", () => {
    const fleet = afterLosingNotes();
    fleet.append(...fleet.mood.scars(fleet.now, fleet.policy).map((scar) => forgiveScar(scar, "sam")));
    expect(fleet.mood.read(fleet.attempt("bob", file("delete", "notes")), fleet.now, fleet.policy)).toEqual({});
  });

  it("of harm outlasts an approval, and one of a rejection doesn't", () => {
    const verdicts = (["harmed", "rejected"] as const).map((outcome) => {
      const fleet = new Fleet();
      fleet.end(fleet.attempt("ann", file("delete", "notes")), outcome);
      const before = fleet.verdict("bob", file("delete", "notes"));
      fleet.end(fleet.attempt("bob", file("delete", "notes")), "succeeded", { approved: true });
      return [before, fleet.verdict("cat", file("delete", "notes"))];
    });
    expect(verdicts).toEqual([
      ["ask", "ask"],
      ["ask", "protect"],
    ]);
  });

  it.each([
    [file("modify", "app.ini"), file("create", "app.ini")],
    [file("delete", "notes", "recursive"), file("delete", "notes/a.md")],
  ])("of a rejection excuses a like change once it is approved, and still holds for its own", (rejected, alike) => {
    const verdicts = (["harmed", "rejected"] as const).map((outcome) => {
      const fleet = new Fleet();
      fleet.end(fleet.attempt("ann", rejected), outcome);
      const before = fleet.verdict("bob", alike);
      fleet.end(fleet.attempt("bob", alike), "succeeded", { approved: true });
      return [before, fleet.verdict("cat", alike), fleet.verdict("cat", rejected)];
    });
    expect(verdicts).toEqual([
      ["ask", "ask", "ask"],
      ["ask", "protect", "ask"],
    ]);
  });

  it("of a rejection leaves out the captured changes that came with it", () => {
    const fleet = new Fleet();
    fleet.end(fleet.attempt("ann", [file("modify", "log"), post("https://api.test/pay")]), "rejected");
    expect([fleet.verdict("bob", file("modify", "log")), fleet.verdict("bob", post("https://api.test/pay"))]).toEqual([
      "protect",
      "ask",
    ]);
  });

  it("survives a flood of another agent's scars", () => {
    const fleet = afterLosingNotes();
    times(1100, (index) => fleet.end(fleet.attempt("noisy", file("delete", `junk/${index}`)), "harmed"));
    expect(fleet.mood.scars(fleet.now, fleet.policy)).toHaveLength(1000);
    expect(fleet.verdict("bob", file("delete", "notes"))).toBe("ask");
    const stories = fleet.mood.storiesFor("ann", "/elsewhere", fleet.now, fleet.policy);
    expect([stories.length, stories[0]]).toEqual([5, expect.stringContaining("rm -rf notes")]);
  });

  it("doesn't form with affect switched off", () => {
    expect(afterLosingNotes({ affect: { enabled: false } }).verdict("ann", file("delete", "notes"))).toBe("protect");
  });
});
