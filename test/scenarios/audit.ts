import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { eventually, Machine, shell, write } from "../support/qualm.ts";

const noDeletes = { id: "no-deletes", when: 'effects.exists(e, e.verb == "delete")', verdict: "deny" };

export function describeAudit(setUp) {
  describe("the morning after", () => {
    it("takes back an agent's window across its runs, in order, and leaves other agents' work", async () => {
      const machine = (await setUp()).files({ "a.txt": "0" });
      await machine.run([write("a.txt", "1")], "--agent", "night");
      const since = new Date().toISOString();
      await machine.run([write("a.txt", "2"), write("b.txt", "2")], "--agent", "night");
      await machine.run([write("b.txt", "theirs")], "--agent", "day");
      await machine.run([write("a.txt", "3")], "--agent", "night");

      symlinkSync(machine.workspace, join(machine.root, "link"));
      const blamed = await machine.json("blame", "../link/b.txt");
      expect(blamed.lines.map(({ agent }) => agent)).toEqual(["day", "night"]);

      const steps = ({ code, json }) => [
        code,
        json.undone.map(({ step }) => step),
        json.refused.map(({ step }) => step),
      ];
      const window = ["undo", "--agent", "night", "--since", since];
      expect(steps(await machine.json(...window, "--dry-run"))).toEqual([1, ["1", "1"], ["2"]]);
      expect(machine.read("a.txt")).toBe("3");
      expect(steps(await machine.json(...window))).toEqual([1, ["1", "1"], ["2"]]);
      expect([machine.read("a.txt"), machine.read("b.txt")]).toEqual(["1", "theirs"]);
    });

    it("changes the policy under a running worker, and replays on another machine", async () => {
      const machine = (await setUp()).files({ "a.txt": "0" });
      const tail = machine.start(["log", "--follow", "--verdict", "deny", "--json"]);
      const deletion = [{ tool: "fs.delete", args: { path: "a.txt" } }];
      await machine.apply("policy", { rules: [noDeletes] });
      const denied = await machine.run(deletion);
      const loose = machine.document({});
      const refused = await machine.qualm("policy", "apply", loose);
      expect([denied.code, refused.code, refused.stderr]).toEqual([4, 2, expect.stringContaining("--confirm")]);
      await machine.qualm("policy", "apply", loose, "--confirm");
      expect((await machine.run(deletion)).code).toBe(0);
      await eventually(() => tail.seen.stdout).toContain(denied.json.run);

      const input = (await machine.qualm("export", denied.json.run)).stdout;
      const replayed = await new Machine().start(["replay", denied.json.run, "--from", "-", "--json"], { input }).done;
      expect([replayed.code, replayed.json]).toEqual([0, { decisions: 1, changed: [] }]);
    });
  });
}

/** What doesn't depend on the set-up. */
export function describeReports(setUp) {
  it("keeps text from agents and tools as text, in reports and in the terminal", async () => {
    const machine = await setUp();
    const hostile = "<script>alert(1)</script> ![x](http://127.0.0.1/x) | `tick` \x1b[2J\u202e\n# Forged";
    const { json } = await machine.run([shell(`echo x > a.txt; : '${hostile}'`)], "--agent", "<b>bold</b>");
    await machine.qualm("undo", json.run, "--harm", hostile);
    const [, markdown, ...shown] = await Promise.all([
      machine.qualm("incident", json.run, "--out", "report.html"),
      machine.qualm("incident", json.run),
      machine.qualm("log", json.run),
      machine.qualm("explain", json.run),
      machine.qualm("blame", "a.txt"),
    ]);
    const html = machine.read("report.html");
    for (const text of [html, markdown.stdout, ...shown.map(({ stdout }) => stdout)]) {
      expect(text).toContain("alert(1)");
      expect([text.includes("\x1b"), text.includes("\u202e")]).toEqual([false, false]);
    }
    expect(html).not.toMatch(/<(?:script|b)>/);
    expect(markdown.stdout).not.toMatch(/<script|<b>|!\[|^# Forged| `tick/m);
    for (const { stdout } of shown) expect(stdout).not.toMatch(/^# Forged/m);
  });

  it("erases a payload from the disk, and notices a log that is swapped for an older one", async () => {
    const machine = await setUp();
    const home = machine.env.QUALM_HOME;
    const stored = () =>
      readdirSync(home)
        .filter((name) => name.startsWith("log.db"))
        .map((name) => [join(home, name), readFileSync(join(home, name))]);
    const { json } = await machine.run([shell("echo Jane Doe; yes Jane Doe | head -5000"), write("a.txt", "x")]);
    const older = stored();
    expect(older.some(([, bytes]) => bytes.includes("Jane Doe"))).toBe(true);

    await machine.qualm("erase", json.run, "--reason", "she asked");
    expect(stored().some(([, bytes]) => bytes.includes("Jane Doe"))).toBe(false);
    expect([(await machine.qualm("undo", json.run)).code, machine.read("a.txt")]).toEqual([0, undefined]);
    expect((await machine.json("checkpoint")).code).toBe(0);

    for (const [path] of stored()) rmSync(path);
    for (const [path, bytes] of older) writeFileSync(path, bytes);
    const verified = await machine.json("verify");
    expect([verified.code, verified.json.faults.join()]).toEqual([1, expect.stringContaining(`run/${json.run} has`)]);
  });
}
