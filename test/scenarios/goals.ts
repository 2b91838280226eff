import { startScriptedModel } from "@qualm/planner/scripted";
import { describe, expect, it, onTestFinished } from "vitest";
import { shell, write } from "../support/qualm.ts";
import { startService } from "../support/service.ts";

export const call = (action, claim = {}) => ({
  calls: [{ ...action, reason: "It is needed.", confidence: 0.9, expected: "It works.", ...claim }],
});

export async function scriptedModel(script) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  return model;
}

export function describeGoals(setUp) {
  const keys = { OPENAI_API_KEY: "scripted-key-1", ANTHROPIC_API_KEY: "scripted-key-2" };
  const pursue = (machine, model, provider, ...args) =>
    machine.json("run", "--goal", "Tidy up.", "--model", `${provider}/scripted`, "--base-url", model.url, ...args);

  describe("a model's run", () => {
    it.each(["openai", "anthropic"])(
      "through %s survives a 429, a malformed call, a denial and a 5 MB result",
      async (provider) => {
        const machine = (await setUp(keys)).files({ "big.txt": "x".repeat(5_000_000), "old.log": "old" });
        await machine.apply("policy", {
          rules: [{ id: "keep-logs", when: 'tool == "fs.delete"', verdict: "deny", reason: "Logs are evidence." }],
        });
        const model = await scriptedModel([
          { status: 429, headers: { "retry-after": "0" } },
          { calls: [{ tool: "fs.read", raw: '{"pat' }] },
          call({ tool: "fs.read", args: { path: "big.txt" } }),
          call({ tool: "fs.delete", args: { path: "old.log" } }),
          call(write("ci.yml", "${{ steps.build.outputs.name }}")),
          "Done.",
        ]);
        const { code, json } = await pursue(machine, model, provider);
        expect([code, json.reason, json.steps.map(({ status }) => status)]).toEqual([
          0,
          "Done.",
          ["completed", "denied", "completed"],
        ]);
        expect(json.steps[0]).toMatchObject({
          claim: { reason: "It is needed.", confidence: 0.9, expected: "It works." },
        });
        expect([json.steps[0].output.content.length, machine.read("old.log"), machine.read("ci.yml")]).toEqual([
          5_000_000,
          "old",
          "${{ steps.build.outputs.name }}",
        ]);

        const last = model.requests.at(-1);
        expect(last.system).toContain("Logs are evidence.");
        expect(last.results[1]).toContain("keep-logs");
        expect(JSON.stringify(last.body).length).toBeLessThan(100_000);
      },
    );

    it("plans again after a rejection, is asked about what it doubts, and never sees a key", async () => {
      const [machine, service] = [await setUp(keys), await startService()];
      const model = await scriptedModel([
        call(shell("env")),
        call(service.step("POST", "/mail")),
        call(write("a.txt", "a"), { confidence: 0.2 }),
        "Done.",
      ]);
      const { json } = await pursue(machine, model, "openai");
      const doubtful = await machine.json("reject", json.approval, "--reason", "write it down instead");
      expect(doubtful.stderr).toContain("only 20% sure");
      expect((await machine.json("approve", doubtful.json.approval)).json.status).toBe("completed");
      expect(model.requests.at(-1).results[1]).toContain("write it down instead");
      expect(model.requests.at(-1).results[0]).not.toContain("API_KEY");
    });

    it("is asked before it overwrites what someone changed after it read", async () => {
      const machine = (await setUp(keys)).files({ "a.txt": "one" });
      const model = await scriptedModel(({ index }) => {
        if (index === 0) return call({ tool: "fs.read", args: { path: "a.txt" } });
        machine.files({ "a.txt": "someone's edit" });
        return call(write("a.txt", "one, two"));
      });
      const { code, stderr } = await pursue(machine, model, "openai");
      expect([code, machine.read("a.txt")]).toEqual([3, "someone's edit"]);
      expect(stderr).toContain("someone else has changed");
    });

    it("rolls back when a budget is spent", async () => {
      const machine = await setUp(keys);
      const budgets = [
        ["--max-steps", "3", "3 steps"],
        ["--max-tokens", "2500", "2500 tokens"],
        ["--max-time", "1s", "1 second"],
      ];
      for (const [flag, limit, named] of budgets) {
        const endless = ({ index }) => ({ ...call(write(`${index}.txt`, "x")), tokens: { input: 900, output: 100 } });
        const model = await scriptedModel((request) =>
          flag === "--max-time" && request.index > 0 ? new Promise(() => {}) : endless(request),
        );
        const { code, json } = await pursue(machine, model, "openai", flag, limit, "--agent", flag);
        expect([code, json.status, json.reason, machine.read("0.txt")]).toEqual([
          1,
          "rolled_back",
          `The budget of ${named} is spent.`,
          undefined,
        ]);
      }
    });
  });
}
