import { describe, expect, it } from "vitest";
import { eventually, shell, write } from "../support/qualm.ts";
import { startService } from "../support/service.ts";

export function describeRollback(setUp) {
  describe("rollback", () => {
    it("goes newest first, through compensations and captures, back to the commit point", async () => {
      const machine = (await setUp()).files({ "app.ini": "v0" });
      const service = await startService((_request, count) => ({ body: { id: count } }));
      const create = (id) =>
        service.step("POST", "/items", {
          id,
          undo: service.step("DELETE", `/items/\${{ steps.${id}.output.json.id }}`),
        });
      const { code, json } = await machine.run([
        write("app.ini", "v1", { commit: true }),
        create("first"),
        write("app.ini", "v2"),
        create("second"),
        shell("echo v3 > app.ini; exit 7"),
      ]);
      expect([code, json.status, machine.read("app.ini")]).toEqual([1, "rolled_back", "v1"]);
      expect(service.calls()).toEqual(["POST /items", "POST /items", "DELETE /items/2", "DELETE /items/1"]);
      expect((await machine.json("undo", json.run)).json.undone).toMatchObject([{ step: "1" }]);
      expect(machine.read("app.ini")).toBe("v0");
    });

    it("needs attention, naming what is left, when a compensation keeps failing", async () => {
      const machine = await setUp();
      let isBroken = true;
      const service = await startService(({ method }) => ({ status: method === "DELETE" && isBroken ? 500 : 200 }));
      const { code, json } = await machine.run([
        write("before.txt", "x"),
        service.step("POST", "/items/a", { undo: service.step("DELETE", "/items/a") }),
        write("after.txt", "x"),
        shell("false"),
      ]);
      expect([code, json.status, machine.read("before.txt"), machine.read("after.txt")]).toEqual([
        1,
        "needs_attention",
        "x",
        undefined,
      ]);
      expect(json.left).toMatchObject([
        { step: "2", resource: `${service.url}/items/a`, reason: expect.stringContaining("3 times") },
        { step: "1" },
      ]);

      isBroken = false;
      expect((await machine.json("undo", json.run)).code).toBe(0);
      expect([(await machine.json("show", json.run)).json.status, machine.read("before.txt")]).toEqual([
        "rolled_back",
        undefined,
      ]);
    });

    it("stops before a step that can't be undone, which a person's undo passes and lists", async () => {
      const [machine, service] = [await setUp(), await startService()];
      const waiting = await machine.run([write("conf.txt", "new"), service.step("POST", "/migrate"), shell("false")]);
      const { json } = await machine.json("approve", waiting.json.approval);
      expect([json.status, machine.read("conf.txt")]).toEqual(["needs_attention", "new"]);

      const undo = await machine.json("undo", json.run);
      expect([undo.code, machine.read("conf.txt")]).toEqual([1, undefined]);
      expect(undo.json.refused).toMatchObject([{ step: "2", resource: `${service.url}/migrate` }]);
    });

    it("follows a cancellation, which stops the step in hand", async () => {
      const [machine, service] = [await setUp(), await startService()];
      const { run, done } = await machine.launch([
        write("a.txt", "a"),
        shell(`curl -s ${service.url}/begun; sleep 600`),
        write("b.txt", "b"),
      ]);
      await eventually(service.calls).toEqual(["GET /begun"]);
      expect((await machine.json("cancel", run)).code).toBe(0);
      const { code, json } = await done;
      expect([code, json.status, machine.read("a.txt"), machine.read("b.txt")]).toEqual([
        1,
        "cancelled",
        undefined,
        undefined,
      ]);
    });
  });

  describe("undo", () => {
    it("previews, takes one step back, and overwrites later work only when forced, keeping it", async () => {
      const machine = (await setUp()).files({ "a.txt": "one\n" });
      const { run } = (await machine.run([write("a.txt", "two\n"), write("a.txt", "three\n"), write("b.txt", "b")]))
        .json;
      const preview = await machine.qualm("undo", run, "--dry-run");
      expect([preview.code, machine.read("a.txt")]).toEqual([0, "three\n"]);
      expect(preview.stdout).toMatch(/-three\n\+one/);

      expect((await machine.json("undo", run, "--step")).json.undone).toMatchObject([{ step: "3" }]);
      machine.files({ "a.txt": "later work\n" });
      const refused = await machine.json("undo", run);
      expect([refused.code, machine.read("a.txt")]).toEqual([1, "later work\n"]);
      expect(refused.json.refused[0].resource).toContain("a.txt");

      expect([(await machine.json("undo", run, "--force")).code, machine.read("a.txt")]).toEqual([0, "one\n"]);
      await machine.json("undo", run, "--displaced", "--force");
      expect(machine.read("a.txt")).toBe("later work\n");
    });

    it("with --harm makes another agent hesitate at the like, and only at that", async () => {
      const machine = (await setUp()).files({ "notes/draft.md": "x", "build/out.js": "x" });
      const { run } = (await machine.json("exec", "rm -rf notes", "--agent", "a")).json;
      await machine.json("undo", run, "--harm", "those were the only notes");

      const wary = await machine.json("exec", "find notes -delete", "--agent", "b");
      expect([wary.code, machine.read("notes/draft.md")]).toEqual([3, "x"]);
      expect(wary.json.steps[0].reasons.join()).toContain("those were the only notes");
      expect((await machine.json("exec", "rm -rf build", "--agent", "b")).code).toBe(0);
      expect((await machine.json("replay", wary.json.run)).json.changed).toEqual([]);
    });
  });
}
