import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually, Machine, shell, write } from "../support/qualm.ts";
import { faultsOf, newPage, openConsole, textOf, up, useChromium } from "./console.ts";

useChromium();

const askBefore = (tool) => ({ rules: [{ id: "ask", when: `tool == "${tool}"`, verdict: "ask" }] });
const answerable = (page) => page.locator(".answer-bar .primary:enabled").waitFor();

it("signs in, shows a waiting write as a diff, approves it with one key, sees the run finish, and undoes it", async () => {
  const machine = new Machine().files({ "app.ini": "level=debug\n" });
  await machine.apply("policy", askBefore("fs.write"));
  const { run } = (await machine.run([write("app.ini", "level=warn\n")])).json;
  const { token } = (await machine.json("token", "create", "ada", "--role", "approver")).json;
  const { url } = await up(machine);
  const page = await newPage(url);
  const policy = (await page.goto(url)).headers()["content-security-policy"];
  expect(policy).toContain("default-src 'none'; script-src 'self'; style-src 'self'");

  await page.getByLabel("Token").fill("qualm_wrong");
  await page.keyboard.press("Enter");
  await textOf(page.getByRole("alert")).toContain("unknown, expired or revoked");
  expect(await faultsOf(page)).toEqual([]);
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");

  await textOf(page.locator(".diff")).toBe("app.ini\n-level=debug\n+level=warn");
  await answerable(page);
  await page.keyboard.press("e");
  await page.keyboard.type("a rare case");
  await page.keyboard.press("Enter");
  expect(machine.read("app.ini")).toBe("level=debug\n");
  await page.keyboard.press("a");
  await page.getByRole("link", { name: "See the run" }).click();
  await textOf(page.locator(".run-heading .badge")).toBe("completed");
  expect(machine.read("app.ini")).toBe("level=warn\n");
  await page.locator(".step summary").click();
  await textOf(page.locator(".step-detail")).toMatch(/approved by ada: a rare case.*-level=debug\n\+level=warn/s);

  await page.keyboard.press("u");
  await textOf(page.locator("dialog .diff")).toBe("app.ini\n-level=warn\n+level=debug");
  expect(machine.read("app.ini")).toBe("level=warn\n");
  expect(await faultsOf(page)).toEqual([]);
  await page.getByRole("dialog").getByRole("button", { name: "Undo" }).click();
  await textOf(page.locator(".run-heading .badge")).toBe("rolled back");
  expect([machine.read("app.ini"), page.url()]).toEqual(["level=debug\n", `${url}/#/runs/${run}`]);

  await machine.qualm("token", "revoke", "ada");
  await page.getByRole("heading", { name: "Sign in to Qualm" }).waitFor();
}, 180_000);

it("keeps hostile text as text, shows invisible characters, and groups like requests on a phone", async () => {
  const machine = new Machine();
  const { page, call } = await openConsole(machine, { viewport: { width: 390, height: 800 } });
  const markup = "<img src=x onerror=alert(1)><script>document.title='owned'</script>";
  const outside = [1, 2].map((number) => join(machine.root, `outside-${number}`));
  for (const folder of outside) {
    mkdirSync(folder);
    writeFileSync(join(folder, "kept"), "kept");
    const steps = [shell(`rm -rf ${folder} # ${markup} \u202etxt\u200b\u00a0\u3164\u{e0041}`)];
    await call("runs", { plan: { steps }, name: markup, agent: "<b>bold</b>" });
  }
  await textOf(page.locator(".group-head")).toContain("2 like requests");
  await page.locator(".request").first().click();
  await textOf(page.locator(".call dd")).toContain(markup);
  await textOf(page.locator(".facts a")).toBe(markup);
  expect(await page.locator(".call mark").allInnerTexts()).toEqual(
    ["202e", "200b", "a0", "3164", "e0041"].map((code) => `\\u{${code}}`),
  );
  expect(await page.locator("body").textContent()).not.toMatch(/[\u202e\u200b]/);
  expect(await page.locator("main :is(img, script), main h2 b").count()).toBe(0);
  expect(await faultsOf(page)).toEqual([]);

  await page.getByRole("link", { name: "All questions" }).click();
  await page.getByRole("button", { name: "Answer all" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Reject" }).click();
  await page.getByRole("button", { name: "Reject all 2" }).click();
  await page.getByText("Nothing is waiting").waitFor();
  await eventually(async () => (await call("runs")).items.map(({ status }) => status)).toEqual(["denied", "denied"]);
  expect(outside.map((folder) => existsSync(join(folder, "kept")))).toEqual([true, true]);
});

it("doesn't let a key that was meant for one question answer another", async () => {
  const machine = new Machine();
  await machine.apply("policy", askBefore("fs.write"));
  const { page, call } = await openConsole(machine);
  const waiting = async () => (await call("approvals")).items;
  for (const [index, name] of ["first", "second", "third"].entries()) {
    await call("runs", { plan: { steps: [write(name, "")] } });
    await eventually(() => page.locator(".request").count()).toBe(index + 1);
  }

  await answerable(page);
  await call(`approvals/${(await waiting())[0].id}/reject`, { objection: "not-now" });
  await page.getByText("This question is no longer open").waitFor();
  await page.keyboard.press("a");

  await page.keyboard.press("j");
  await answerable(page);
  await page.keyboard.down("a");
  await textOf(page.locator(".call")).toContain("third");
  await answerable(page);
  await page.keyboard.down("a");
  await eventually(() => machine.read("second")).toBe("");
  await call("me");
  expect((await waiting()).map(({ args }) => args.path)).toEqual(["third"]);
});
