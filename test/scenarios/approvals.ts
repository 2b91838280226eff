import { describe, expect, it } from "vitest";
import { shell, write } from "../support/qualm.ts";
import { startService } from "../support/service.ts";

export function describeApprovals(setUp) {
  describe("an approval", () => {
    it("waits without a process, and is used once however many answer", async () => {
      const [machine, service] = [await setUp(), await startService()];
      const { code, json } = await machine.run([
        write("a.txt", "a"),
        service.step("POST", "/mail"),
        service.step("POST", "/mail"),
      ]);
      expect([code, json.status, service.calls()]).toEqual([3, "waiting", []]);
      expect((await machine.json("approvals")).lines).toMatchObject([
        { id: json.approval, run: json.run, step: "2", tool: "http" },
      ]);
      expect((await machine.json("resume")).json.approval).toBe(json.approval);

      const answers = await Promise.all([1, 2, 3].map(() => machine.json("approve", json.approval)));
      expect(answers.map((answer) => answer.code).sort()).toEqual([2, 2, 3]);
      expect(service.calls()).toEqual(["POST /mail"]);
      const last = await machine.json("approve", answers.find((answer) => answer.code === 3).json.approval);
      expect([last.code, service.requests.length]).toEqual([0, 2]);
    });

    it("covers a whole vetted plan if the person says so", async () => {
      const [machine, service] = [await setUp(), await startService()];
      const steps = [write("a.txt", "a"), service.step("POST", "/one"), service.step("POST", "/two")];
      const reviewed = await machine.run(steps, "--review");
      expect([reviewed.code, machine.read("a.txt")]).toEqual([3, undefined]);
      expect((await machine.json("approve", reviewed.json.approval)).json.status).toBe("completed");

      const asked = await machine.run([service.step("DELETE", "/three"), service.step("DELETE", "/four")]);
      expect((await machine.qualm("approvals")).stdout).toContain("/four");
      expect((await machine.json("approve", asked.json.approval, "--plan")).json.status).toBe("completed");
      expect(service.calls()).toEqual(["POST /one", "POST /two", "DELETE /three", "DELETE /four"]);
    });

    it("is asked for again when the script has changed or the yes has expired", async () => {
      const [machine, service] = [await setUp(), await startService()];
      const script = (body) => machine.files({ "send.sh": `curl -sS -d ${body} ${service.url}/mail\n` });
      script("hello");
      const { json } = await machine.run([shell("sh send.sh")]);
      script("goodbye");
      const again = await machine.json("approve", json.approval);
      expect([again.code, service.calls()]).toEqual([3, []]);
      expect(again.stderr).toContain("changed since it was approved");

      await machine.apply("policy", { gate: { approvalsExpireAfter: "0s" } });
      const expired = await machine.json("approve", again.json.approval);
      expect([expired.code, service.calls()]).toEqual([3, []]);
      await machine.apply("policy", { rules: [] });
      expect((await machine.json("approve", expired.json.approval)).code).toBe(0);
      expect(service.requests.map(({ body }) => body)).toEqual(["goodbye"]);
    });

    it("rolls the plan back when it is refused, and can't be given by an agent", async () => {
      const [machine, service] = [await setUp(), await startService()];
      const { json } = await machine.run([write("a.txt", "a"), service.step("POST", "/mail")]);
      expect((await machine.json("exec", `qualm approve ${json.approval}`)).code).toBe(4);
      expect((await machine.json("exec", `cat ${machine.env.QUALM_HOME}/id`)).code).toBe(4);

      const rejected = await machine.json("reject", json.approval, "--reason", "wrong list");
      expect([rejected.code, rejected.json.status, machine.read("a.txt"), service.calls()]).toEqual([
        0,
        "denied",
        undefined,
        [],
      ]);
      expect(rejected.json.reason).toContain("wrong list");
      expect((await machine.json("approvals")).lines).toEqual([]);
    });
  });
}
