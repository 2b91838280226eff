import { chmodSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../../../../test/support/scratch.ts";
import { hosts } from "../hook/hosts/index.ts";
import { inspectHooks } from "./inspect.ts";
import { installedIn, installHooks, uninstallHooks } from "./install.ts";

const program = ["/my tools/node", "/my tools/qualm.js"];

function project(text, name = ".claude/settings.json") {
  const folder = scratchFolder();
  if (text !== undefined) writeFiles(folder, { [name]: text });
  const file = join(folder, name);
  return { folder, file, scope: { project: folder, env: {} }, read: () => readFileSync(file, "utf8") };
}

test.each([...hosts])("%s gets a hook for each event, once, and loses them again", (name, { events, settings }) => {
  const { scope, read } = project(undefined, `${settings.folder}/${settings.file}`);
  expect([1, 2].map(() => installHooks(name, scope, program).changed)).toEqual([true, false]);
  installHooks(name, scope, ["/elsewhere/qualm.js"]);
  const installed = installedIn(JSON.parse(read()), name);
  expect(installed.map(({ event }) => event)).toEqual(Object.keys(events));
  expect(installed.map(({ command }) => command.endsWith("|| exit 2"))).toEqual(
    Object.values(events).map(({ before }) => !!before),
  );
  expect([1, 2].map(() => uninstallHooks(name, scope).changed)).toEqual([true, false]);
  expect(read()).not.toContain("qualm");
});

test("comments, a byte order mark, tabs, CRLF, a trailing comma and others' hooks survive", () => {
  const theirs = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] }';
  const text = `\ufeff{\r\n\t// mine\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n\t\t\t${theirs}\r\n\t\t]\r\n\t},\r\n\t"big": 12345678901234567890, // exact\r\n}\r\n`;
  const { scope, read } = project(text);
  installHooks("claude-code", scope, program);
  expect(read()).toMatch(/^\ufeff\{\r\n\t\/\/ mine[\s\S]*12345678901234567890, \/\/ exact/);
  expect(read()).not.toMatch(/[^\r]\n|\n /);
  uninstallHooks("claude-code", scope);
  expect(read().replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
});

test("a hook that shares its group is taken out alone", () => {
  const hooks = [{ command: "qualm hook claude-code" }, { command: "lint" }];
  const { scope, read } = project(JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }));
  uninstallHooks("claude-code", scope);
  expect(JSON.parse(read())).toEqual({ hooks: { PreToolUse: [{ hooks: [{ command: "lint" }] }] } });
});

test.each(["", " \n", "// nothing yet\n", '{"hooks":null}'])("%j counts as no settings", (text) => {
  const { scope, read } = project(text);
  installHooks("claude-code", scope, program);
  expect(installedIn(parse(read()), "claude-code")).toHaveLength(3);
});

test.each(['{"a": 1 "b": 2}', "[]", '{"hooks": []}', '{"hooks": {"PostToolUse": 3}}', '{"hooks": {}, "hooks": {}}'])(
  "%s is refused and left alone",
  (text) => {
    const { scope, read, file } = project(text);
    expect(() => installHooks("claude-code", scope, program)).toThrow(file);
    expect(read()).toBe(text);
  },
);

test("a linked file stays a link, with its mode", () => {
  const { folder, scope, file } = project("{}", "dotfiles/claude.json");
  chmodSync(file, 0o640);
  mkdirSync(join(folder, ".claude"));
  symlinkSync(file, join(folder, ".claude/settings.json"));
  const { file: link } = installHooks("claude-code", scope, program);
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o640]);
  expect(inspectHooks(folder, { HOME: folder })[0].detail).toContain("starts /my tools/node, which is not there");
});

test("installing and uninstalling leaves any settings as they were", async () => {
  const { folder, scope, read } = project();
  const settings = fc.dictionary(fc.stringMatching(/^[a-g]{1,5}$/), fc.jsonValue({ maxDepth: 2 }));
  await fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, "\t"), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      writeFiles(folder, { ".claude/settings.json": text });
      installHooks("claude-code", scope, program);
      uninstallHooks("claude-code", scope);
      expect(JSON.parse(read())).toEqual(JSON.parse(text));
    }),
    { seed: 7, numRuns: 50 },
  );
});

test("the hook's options go into its command, and the host is told to wait longer than the hook does", () => {
  const { scope, read } = project();
  const installed = (options) => {
    installHooks("claude-code", scope, ["/qualm.js"], options);
    return JSON.parse(read()).hooks.PreToolUse[0].hooks[0];
  };
  expect(installed({ agent: "dev", timeout: "300", inbox: true })).toMatchObject({
    command: "/qualm.js hook claude-code --agent dev --timeout 300 --inbox || exit 2",
    timeout: 400,
  });
  expect([{}, { timeout: "1.5" }].map((options) => installed(options).timeout)).toEqual([60, 17]);
  for (const agent of ["", "-x", "a\nb"]) expect(() => installed({ agent })).toThrow(/--agent takes/);
  expect(() => installed({ timeout: "1m" })).toThrow(/number of seconds/);
});

test("a link to nothing, or a folder, in the settings' place is named and left alone", () => {
  const { folder, file, scope } = project();
  mkdirSync(join(folder, ".claude"));
  symlinkSync("../dotfiles/claude.json", file);
  expect(() => installHooks("claude-code", scope, program)).toThrow(`${file} is a link to a file that is missing`);
  expect(lstatSync(file).isSymbolicLink()).toBe(true);
  mkdirSync(join(folder, "dotfiles/claude.json"), { recursive: true });
  expect(() => installHooks("claude-code", scope, program)).toThrow(`${file} is not a file`);
});
