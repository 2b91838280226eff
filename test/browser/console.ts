import { createRequire } from "node:module";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../../infra/chromium.mjs";
import { eventually } from "../support/qualm.ts";

const axeSource = createRequire(import.meta.url)("axe-core").source;
const installingMs = 600_000;

let browser;

/** One browser for the calling file. */
export function useChromium() {
  beforeAll(async () => {
    browser = await launchChromium();
  }, installingMs);
  afterAll(() => browser?.close());
}

/** A page that fails its test if it throws, breaks its content security policy, or asks another origin for anything. */
export async function newPage(url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce", ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content.Security.Policy|Trusted/i.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    "request",
    (request) => /^http/.test(request.url()) && !request.url().startsWith(url) && faults.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  return page;
}

export async function up(machine, port = 0) {
  const server = machine.start(["up", "--port", `${port}`, "--json"]);
  await eventually(() => server.seen.stdout).toContain("\n");
  return { ...server, url: JSON.parse(server.seen.stdout).url };
}

/** Starts `qualm up` on the machine, and signs in by a link. */
export async function openConsole(machine, { role = "admin", ...options } = {}) {
  const { token } = (await machine.json("token", "create", "ada", "--role", role)).json;
  const server = await up(machine);
  const page = await newPage(server.url, options);
  await page.goto(`${server.url}/#token=${token}`);
  await page.locator(".connection.live").waitFor();
  const call = async (path, body) => {
    const init = { method: body ? "POST" : "GET", body: JSON.stringify(body) };
    const response = await fetch(`${server.url}/v1/${path}`, {
      ...init,
      headers: { authorization: `Bearer ${token}` },
    });
    expect(response.ok, await response.clone().text()).toBe(true);
    return response.json();
  };
  return { page, server, token, call, visit: (address) => page.goto(`${server.url}/#/${address}`) };
}

export const textOf = (locator) => eventually(() => locator.allInnerTexts().then((texts) => texts.join("\n")));

/** What axe finds serious or critical, and whether the page is wider than its window. */
export async function faultsOf(page) {
  if (await page.evaluate("typeof axe === 'undefined'")) await page.evaluate(axeSource);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
  const overflowing = await page.evaluate(() =>
    [...document.querySelectorAll("html, .page-body, .question, .card")]
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .map((element) => `too wide: ${element.textContent.slice(0, 40)}`),
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`))
    .concat(overflowing);
}
