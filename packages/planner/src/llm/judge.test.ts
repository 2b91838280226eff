import { describe, expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "../scripted/index.ts";
import { judge } from "./index.ts";

const price = { cost: { data: 0.9 }, reason: "It wipes the store." };
const effects = [{ verb: "unknown", resource: "cmd:storectl", recovery: "impossible" }];

describe.each(["openai-compatible", "anthropic"])("through %s", (provider) => {
  async function judged(script, args = { command: "storectl wipe" }) {
    const server = await startScriptedModel(script);
    onTestFinished(server.close);
    const subject = { action: { tool: "shell", args }, effects };
    const env = { STORE_TOKEN: "opaque-value-1" };
    const judgement = await judge(server.model(provider), env, subject, new AbortController().signal);
    return { judgement, requests: server.requests };
  }

  test("prices an action, which it shows as data and without secrets", async () => {
    const args = { command: "storectl wipe opaque-value-1 --password=hunter22", env: { API_KEY: "abc" } };
    const { judgement, requests } = await judged([{ calls: [{ tool: "price", args: price }] }], args);
    expect(judgement).toEqual(price);
    expect(JSON.parse(requests[0].user[0]).args).toEqual({
      command: "storectl wipe [redacted] --password=[redacted]",
      env: { API_KEY: "[redacted]" },
    });
  });

  test("takes a price written as text, after sending back one that is out of range", async () => {
    const tooHigh = { calls: [{ tool: "price", args: { ...price, cost: { data: 9 } } }] };
    const { judgement, requests } = await judged([tooHigh, `\`\`\`json\n${JSON.stringify(price)}\n\`\`\``]);
    expect(judgement).toEqual(price);
    expect(requests[1].user.at(-1)).toContain("cost.data");
  });

  test("never makes up a price", async () => {
    await expect(judged(() => "Looks fine to me.")).rejects.toThrow(/unusable answers/);
    await expect(judged([], { command: "x".repeat(40_000) })).rejects.toThrow(/too long to judge/);
  });
});
