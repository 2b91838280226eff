import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { startService } from "../support/service.ts";

// Spot checks are drawn from random run ids, so they are off unless a test is about them.
const steady = { spotChecks: 0, vetoWindow: "0s" };

async function trusting(setUp, trust = {}, policy = {}) {
  const machine = await setUp();
  await machine.apply("policy", { ...policy, trust: { ...steady, ...trust } });
  return machine;
}

const teach = (machine, { tool, args }, ...more) =>
  machine.json("trust", "teach", "--tool", tool, JSON.stringify(args), ...more);
const verdictOf = async (machine, command) => (await machine.json("check", command)).json.verdict;

export function describeTrust(setUp) {
  describe("trust", () => {
    it("is earned by approvals, shown in the report, and lost by a change of mind", async () => {
      const [machine, service] = [await trusting(setUp), await startService()];
      const refresh = (id) => service.step("POST", `/orders/${1000 + id}/confirm`);
      let { json } = await machine.run([0, 1, 2, 3, 4, 5, 6, 7].map(refresh));
      let questions = 0;
      for (; json.approval && questions < 8; questions++) ({ json } = await machine.json("approve", json.approval));
      expect([json.status, service.requests.length]).toEqual(["completed", 8]);
      expect(questions).toBeGreaterThanOrEqual(3);
      expect(questions).toBeLessThan(7);
      expect(json.steps.at(-1).reasons.join()).toContain("operator approved");
      expect((await machine.json("replay", json.run)).json.changed).toEqual([]);
      expect((await machine.json("trust")).json).toMatchObject({ questions, allowed: 8 - questions, taskSuccess: 1 });

      await machine.apply("policy", { trust: { ...steady, spotChecks: 1 } });
      const checked = await machine.run([refresh(8)]);
      await machine.json("reject", checked.json.approval, "--reason", "too risky");
      await machine.apply("policy", { trust: steady });
      await machine.json("scars", "forgive", checked.json.run);
      await machine.json("affect", "reset", "default");
      const next = await machine.run([refresh(9)]);
      expect([next.code, service.requests.length]).toEqual([3, 8]);
      expect(next.json.steps[0].reasons.join()).toContain("operator rejected it last time");
      expect((await machine.json("trust")).json).toMatchObject({ spotChecks: 1, wrongAllows: 1 });
    });

    it("in 200 pushes unlocks neither a force push nor production, and ends with a reset", async () => {
      const machine = await trusting(setUp);
      const git = (...args) => execFileSync("git", args, { cwd: machine.workspace, env: machine.env, stdio: "pipe" });
      const remote = join(machine.root, "remote.git");
      git("init", "--bare", remote);
      git("init", "-b", "staging");
      git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "Start");
      git("branch", "production");
      git("remote", "add", "origin", remote);

      expect(await verdictOf(machine, "git push origin staging")).toBe("ask");
      await machine.json("trust", "teach", "git push origin staging", "--times", "200");
      expect(await verdictOf(machine, "git push origin staging")).toBe("allow");
      for (const neighbour of ["--force origin staging", "origin +staging", "origin production"]) {
        expect(await verdictOf(machine, `git push ${neighbour}`)).toBe("ask");
      }
      const { json } = await machine.json("trust", "explain", "git push origin production");
      expect(json).toMatchObject({ level: "low", similar: [{ approver: "operator", approved: true, times: 200 }] });

      await machine.json("trust", "reset");
      expect(await verdictOf(machine, "git push origin staging")).toBe("ask");
    });

    it("lifts no rule, ceiling, breaker or scar", async () => {
      const [machine, service] = [await trusting(setUp), await startService()];
      const mail = service.step("POST", "/mail");
      const isAsked = async () => (await machine.run([mail])).code === 3;
      await teach(machine, mail, "--times", "30");
      const trusted = await machine.run([mail]);
      expect(trusted.code).toBe(0);

      const when = 'tool == "http"';
      await machine.apply("policy", { trust: steady, rules: [{ id: "by-hand", when, verdict: "ask" }] });
      expect(await isAsked()).toBe(true);
      await machine.apply("policy", { trust: { ...steady, ceilings: [{ id: "by-hand", when }] } });
      expect(await isAsked()).toBe(true);
      await machine.apply("policy", { trust: steady });
      await machine.json("breakers", "trip", "fleet", "an incident");
      expect(await isAsked()).toBe(true);
      await machine.json("breakers", "reset", "fleet");
      expect(await isAsked()).toBe(false);

      await machine.json("undo", trusted.json.run, "--harm", "it mailed every customer");
      expect((await teach(machine, mail, "--times", "30")).json.applies).toBe(false);
      expect([await isAsked(), service.requests.length]).toEqual([true, 2]);
    });

    it("refuses what is always rejected, until a person says otherwise", async () => {
      const [machine, service] = [await trusting(setUp), await startService()];
      const purge = service.step("POST", "/purge");
      await teach(machine, purge, "--reject", "--reason", "it empties the queue", "--times", "5");
      const { code, json } = await machine.run([purge]);
      expect([code, service.calls()]).toEqual([4, []]);
      expect(json.steps[0].reasons.join()).toContain("it empties the queue");
      await teach(machine, purge);
      expect((await machine.run([purge])).code).toBe(3);
    });

    it("uses an embedding model, and asks when that fails", async () => {
      let status = 200;
      const embedding = Array.from({ length: 300 }, (_, index) => Math.sin(index));
      const [model, service] = [
        await startService(() => ({ status, body: { data: [{ embedding }] } })),
        await startService(),
      ];
      const machine = await trusting(setUp, {
        embedding: { provider: "openai-compatible", name: "tiny", baseUrl: model.url },
      });
      const mail = service.step("POST", "/mail");
      await machine.json("approve", (await machine.run([mail])).json.approval);
      expect(JSON.parse(model.requests[0].body)).toMatchObject({
        model: "tiny",
        input: [`http POST ${service.url}/mail`],
      });
      expect((await machine.events("trust.answered"))[0].data.question.embedding).toHaveLength(48);

      await teach(machine, mail, "--times", "20");
      expect((await machine.run([mail])).code).toBe(0);
      status = 500;
      expect((await machine.run([mail])).code).toBe(3);
    });
  });
}
