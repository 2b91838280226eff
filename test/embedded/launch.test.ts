import { spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { program } from "../support/qualm.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

/** The built launcher, beside bundles that only say which of them was started. */
function installation() {
  const folder = scratchFolder();
  writeFiles(folder, {
    "qualm.js": readFileSync(program, "utf8"),
    "hook.cjs": '(function () { console.log("hook"); })',
    "command.cjs": '(function () { console.log("command"); })',
    "lib/main.js": 'console.log("modules");',
  });
  const start = (args, env = {}) =>
    spawnSync(process.execPath, [join(folder, "qualm.js"), ...args], { env, encoding: "utf8" }).stdout.trim();
  return { start, cache: join(folder, "command.cjs.cache") };
}

test.each([
  ["hook codex", {}, "hook"],
  ["hook codex", { QUALM_PLUGINS: "/tools.mjs" }, "hook"],
  ["hook install codex", {}, "command"],
  ["hook codex --help", {}, "command"],
  ["--help", {}, "command"],
  ["check up", {}, "command"],
  ["up", {}, "modules"],
  ["-- up", {}, "modules"],
  ["run plan.yaml --plugin=tools.mjs", {}, "modules"],
  ["run plan.yaml", { QUALM_PLUGINS: "/tools.mjs" }, "modules"],
])("`qualm %s` with %o starts the %s", (line, env, started) => {
  expect(installation().start(line.split(" "), env)).toBe(started);
});

test.each([
  ["missing", undefined],
  ["empty", ""],
  ["another Node's", "not this version's bytecode\0"],
])("a cache that is %s is made anew over ten calls, and then left alone", (_, content) => {
  const { start, cache } = installation();
  if (content !== undefined) writeFileSync(cache, content);
  const files = Array.from({ length: 11 }, () => {
    expect(start(["runs"])).toBe("command");
    return statSync(cache).ino;
  });
  const isReplaced = files.slice(1).map((file, index) => file !== files[index]);
  expect(isReplaced).toEqual([...Array(9).fill(true), false]);
});
