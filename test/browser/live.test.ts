import { expect, it } from "vitest";
import { eventually, Machine, write } from "../support/qualm.ts";
import { openConsole, textOf, up, useChromium } from "./console.ts";

useChromium();

it("starts a run, and after a server restart shows each event that it missed, once and in order", async () => {
  const machine = new Machine();
  const { page, server, visit } = await openConsole(machine);
  await visit("runs");
  await page.getByRole("button", { name: "Start a run" }).click();
  await page.getByLabel("Plan, in YAML").fill("steps: [{ tool: fs.wrote, args: {} }]");
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await textOf(page.getByRole("alert")).toContain("fs.wrote");
  await page.getByLabel("Plan, in YAML").fill(JSON.stringify({ agent: "early", steps: [write("a", "a")] }));
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await textOf(page.locator(".run-heading .badge")).toBe("completed");
  await page.keyboard.type("gf");
  await textOf(page.locator(".main-cell")).toBe("early");

  await server.kill();
  await page.locator(".connection.lost").waitFor();
  await machine.run([write("b", "b")], "--agent", "meanwhile");
  await up(machine, new URL(server.url).port);
  await textOf(page.locator(".main-cell")).toBe("early\nmeanwhile");
  await page.getByRole("button", { name: "Pause early" }).click();
  await textOf(page.locator("tbody .badge")).toBe("paused\nidle");

  const logged = (await machine.qualm("export")).lines.map(({ type }) => type).filter(Boolean);
  const shown = async () => (await page.locator(".event-type").allInnerTexts()).reverse();
  const isWork = (type) => /^(?:run\.|step\.|plan\.|fleet\.paused)/.test(type);
  await eventually(async () => (await shown()).filter(isWork).sort()).toEqual(logged.filter(isWork).sort());
  const positions = await page
    .locator("a.event")
    .evaluateAll((links) => links.map(({ hash }) => Number(hash.split("=")[1])));
  expect(positions).toEqual(positions.map((_, index) => positions[0] - index));
}, 180_000);

it("shows a viewer a whole plan under review, but no controls and no holders of tokens", async () => {
  const machine = new Machine();
  await machine.run([write("first", ""), write("second", "")], "--review");
  const { page, visit } = await openConsole(machine, { role: "viewer" });
  await textOf(page.locator(".call")).toMatch(/first.*second/s);
  await textOf(page.locator(".answer-bar")).toBe("Only an approver or an admin can answer.");
  await visit("fleet");
  await page.locator(".main-cell").waitFor();
  expect(await page.getByRole("button", { name: /Pause|Stop/ }).count()).toBe(0);

  await visit("incident");
  await textOf(page.locator(".event", { hasText: "token.created" })).toMatch(/token\.created\s*$/);
  expect(await page.getByText("What if").count()).toBe(0);
});

it("shows a canary and its changes, and promotes it", async () => {
  const machine = new Machine();
  const { page, server, token, visit } = await openConsole(machine);
  await visit("policy");
  await page.getByText("The built-in policy is in force").waitFor();
  const policy = { rules: [{ id: "no-sql", when: 'tool == "sql"', verdict: "deny" }] };
  const body = JSON.stringify({ policy, trial: { mode: "canary", share: 0.25 } });
  await fetch(`${server.url}/v1/policy`, { method: "PUT", body, headers: { authorization: `Bearer ${token}` } });
  await textOf(page.locator(".page-body")).toMatch(/on trial.*25%.*rules\[no-sql\].*\+ verdict: deny/s);
  await page.getByRole("button", { name: "Promote" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Promote" }).click();
  await textOf(page.locator(".page-head")).toContain("version 2 is current");
});
