import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { simulatedHistory } from "../packages/trust/src/testing/overseer.ts";
import { Machine, shell } from "./support/qualm.ts";

const jsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const evaluate = (machine, input, ...more) => machine.start(["trust", "eval", "-", "--json", ...more], { input }).done;
const taught = (action, times) =>
  Array(times).fill({ approver: "ada", ...action, approved: true, demonstration: true });

describe("qualm trust eval", () => {
  it("gives the same predictions anywhere, and leaves no state", async () => {
    const history = jsonLines(simulatedHistory(1, 400).map(({ action, ...line }) => ({ ...action, ...line })));
    const [machine, other] = [new Machine(), new Machine()];
    const first = await machine.json("trust", "eval", machine.document(history));
    expect([first.code, first.lines.length, existsSync(machine.env.QUALM_HOME)]).toEqual([0, 400, false]);
    expect(new Set(first.lines.map(({ verdict }) => verdict))).toEqual(new Set(["allow", "ask", "deny"]));
    expect((await evaluate(other, `\ufeff${history.replaceAll("\n", "\r\n\r\n")}`)).stdout).toBe(first.stdout);
  });

  it("learns any tool, but never a catastrophic command or one under a ceiling", async () => {
    const machine = new Machine();
    const verdicts = async (action, ...more) =>
      (await evaluate(machine, jsonLines(taught(action, 40)), ...more)).lines.map(({ verdict }) => verdict);
    const refund = { tool: "shop.refund", args: { amount: 20 } };
    const policy = machine.document({ trust: { ceilings: [{ id: "refunds", when: 'tool == "shop.refund"' }] } });
    expect(await verdicts(refund)).toContain("allow");
    expect(await verdicts(refund, "--policy", policy)).not.toContain("allow");
    expect(await verdicts(shell('psql -h db.example.com -c "drop database shop"'))).toEqual(Array(40).fill("ask"));
  });

  it.each([
    ['{"approver": "ada"', "line 2: expected one JSON object a line"],
    ['{"tool": "x", "args": {}}', "line 2: approver: expected a name"],
    ['{"approver": "ada", "tool": "x", "args": {}, "approved": "no"}', "line 2: approved: expected true or false"],
  ])("names the fault in %s", async (line, message) => {
    const { code, stderr } = await evaluate(new Machine(), `${jsonLines(taught(shell("ls"), 1))}${line}\n`);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
