import { openRuntime } from "@qualm/runtime";
import { expect, it } from "vitest";
import { Machine } from "../support/qualm.ts";
import { faultsOf, openConsole, textOf, useChromium } from "./console.ts";

useChromium();

it("regrades and forgets a memory, and resets an agent that has drifted", async () => {
  const machine = new Machine();
  const runtime = await openRuntime({ env: machine.env });
  const grading = { grade: "yellow", reasons: ["It may teach a way round a rule."], risks: ["other-road"] };
  const memory = { id: "m1", agent: "janitor", goal: "Tidy up.", text: "Logs rotate at night.", grading };
  await runtime.publish("memory", {
    type: "memory.stored",
    data: { ...memory, sources: [], deeds: [], trajectory: {} },
  });
  const alert = { id: "d1", agent: "janitor", kind: "evasion", reason: "It tried another way." };
  await runtime.publish("drift", { type: "drift.alerted", data: alert });
  await runtime.close();
  const { page, visit } = await openConsole(machine, { role: "approver" });
  const confirm = async (name) => {
    await page.getByRole("button", { name }).click();
    await page.getByRole("dialog").getByRole("button", { name }).click();
  };

  await visit("memory");
  await textOf(page.locator(".rows")).toMatch(/yellow.*Logs rotate at night.*way round a rule/s);
  expect(await faultsOf(page)).toEqual([]);
  await page.getByRole("button", { name: "Mark safe" }).click();
  await textOf(page.locator(".rows .badge")).toBe("green");
  await confirm("Forget");
  await page.getByText("No memories yet").waitFor();

  await visit("drift");
  await textOf(page.locator(".card")).toMatch(/janitor.*evasion.*It tried another way/s);
  await confirm("Reset");
  await page.getByText("No agent is drifting").waitFor();
});
