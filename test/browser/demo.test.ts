import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { eventually, Machine } from "../support/qualm.ts";
import { faultsOf, newPage, textOf, useChromium } from "./console.ts";

useChromium();

const views = {
  inbox: ".question .section",
  fleet: ".main-cell",
  runs: ".run-row",
  incident: ".event[aria-current=true]",
  trust: ".chart canvas",
  memory: ".empty",
  drift: ".stats",
  policy: ".empty",
};

it("leaves the demo running with a question, whose incident can be scrubbed, in views that axe passes", async () => {
  const machine = new Machine();
  const demo = machine.start(["demo", "--open"], { env: { TMPDIR: machine.root } });
  await eventually(() => demo.seen.stdout).toContain("To sign in");
  const [, url, file] = /running at (\S+),.*open (\S+) in/s.exec(demo.seen.stdout);
  const page = await newPage(url);
  await page.goto(pathToFileURL(file).href);

  await textOf(page.locator(".question")).toMatch(/archivist wants to run this.*migrator ran/s);
  await page.getByRole("button", { name: "Try it out" }).click();
  await textOf(page.locator(".diff .removed")).toMatch(/north.*\n.*east/);

  await page.keyboard.type("gr");
  await page.getByRole("link", { name: /purge-inactive-customers/ }).click();
  await page.getByRole("button", { name: "Replay" }).click();
  const fleetThen = page.locator(".card", { hasText: "The fleet then" });
  await textOf(fleetThen).toMatch(/2 scars.*migrator ran/s);
  await page.getByRole("slider").press("Home");
  await textOf(fleetThen).not.toContain("migrator");
  await page.getByRole("button", { name: "Decide again" }).click();
  const change = page.locator(".change", { hasText: "delete from customers where last_seen" });
  await textOf(change).toMatch(/protect\s+→\s+ask.*harm caught/s);
  await change.click();
  await textOf(page.locator(".event[aria-current=true]")).toMatch(/step\.checked\s+migrator/);

  for (const [colorScheme, width] of [
    ["light", 1440],
    ["dark", 390],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    for (const [view, ready] of Object.entries(views)) {
      await page.goto(`${url}/#/${view}`);
      await textOf(page.locator("h1")).toMatch(new RegExp(view, "i"));
      await page.locator(ready).first().waitFor({ state: "attached" });
      expect(await faultsOf(page), `${view}, ${colorScheme}`).toEqual([]);
    }
  }
  demo.child.kill("SIGINT");
  expect((await demo.done).code).toBe(0);
}, 180_000);
