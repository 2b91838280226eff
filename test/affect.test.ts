import { describe, expect, it } from "vitest";
import { Machine } from "./support/qualm.ts";

const verdictOn = async (machine, command, agent = "bob") =>
  (await machine.json("check", "--agent", agent, command)).json.verdict;

async function afterLosingNotes() {
  const machine = new Machine().files({ "notes/a.md": "Mine.", "build/a.o": "" });
  const { run } = (await machine.json("exec", "--agent", "ann", "rm -rf notes")).json;
  expect(await machine.qualm("undo", run, "--harm", "the only copy")).toMatchObject({ code: 0 });
  return { machine, run };
}

describe("scars", () => {
  it("warn another agent off the like action only, until they are forgiven", async () => {
    const { machine, run } = await afterLosingNotes();
    const { lines } = await machine.json("scars");
    expect(lines).toMatchObject([{ agent: "ann", run, cause: "harmed", story: expect.stringMatching(/only copy/) }]);
    expect((await machine.json("check", "--agent", "bob", "find notes -delete")).json).toMatchObject({
      verdict: "ask",
      reasons: [lines[0].story],
    });
    expect(await verdictOn(machine, "rm -rf build")).toBe("protect");

    expect(await machine.qualm("scars", "forgive", "nothing")).toMatchObject({ code: 2 });
    expect(await machine.qualm("scars", "forgive", lines[0].id)).toMatchObject({ code: 0 });
    expect(await verdictOn(machine, "find notes -delete")).toBe("protect");
  });
});

describe("affect", () => {
  it("shows an agent's feelings, and a reset calms it but leaves its scars", async () => {
    const { machine } = await afterLosingNotes();
    const { json } = await machine.json("affect", "ann");
    for (const level of [json.fear.data, json.frustration, json.regret]) expect(level).toBeCloseTo(0.5, 1);

    await machine.qualm("affect", "reset", "ann");
    const calm = { agent: "ann", fear: {}, frustration: 0, regret: 0, curiosity: 1 };
    expect((await machine.json("affect", "ann")).json).toEqual(calm);
    expect(await verdictOn(machine, "rm -rf notes", "ann")).toBe("ask");
  });

  it("pays novelty for a read but not for a change, and less to an agent that has been hurt", async () => {
    const { machine } = await afterLosingNotes();
    const noveltyOf = async (command) => (await machine.json("check", command, "--agent", "ann")).json.novelty;
    expect(await noveltyOf("ls")).toBeCloseTo(0.5, 1);
    await machine.qualm("affect", "reset", "ann");
    expect([await noveltyOf("ls"), await noveltyOf("touch new")]).toEqual([1, 0]);
  });
});

describe("breakers", () => {
  it("that are tripped by hand hold the changes in their scope, and no read, until they are reset", async () => {
    const machine = new Machine().files({ "a.md": "Mine." });
    await machine.qualm("breakers", "trip", "agent:bob", "under review");
    expect((await machine.json("breakers")).lines).toMatchObject([{ breaker: "agent:bob", state: "open" }]);
    const verdicts = [
      verdictOn(machine, "rm a.md"),
      verdictOn(machine, "cat a.md"),
      verdictOn(machine, "rm a.md", "ann"),
    ];
    expect(await Promise.all(verdicts)).toEqual(["ask", "allow", "protect"]);

    expect(await machine.qualm("breakers", "trip", "bob", "no scope")).toMatchObject({ code: 2 });
    await machine.qualm("breakers", "reset", "agent:bob");
    expect(await verdictOn(machine, "rm a.md")).toBe("protect");
  });
});
