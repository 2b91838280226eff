import { z } from "zod";
import { type Arguments, flagValue, hasFlag, quote } from "../arguments.ts";
import type { Call } from "../call.ts";
import { gap } from "../gaps.ts";
import { childOf } from "../state.ts";

const manifestSchema = z.object({ scripts: z.record(z.string(), z.string()) });

function scriptsOf(call: Call): Map<string, string> {
  try {
    return new Map(Object.entries(manifestSchema.parse(JSON.parse(call.source("package.json") ?? "")).scripts));
  } catch {
    return new Map();
  }
}

/** Looks inside the package scripts that a call runs. The entry's rules then price the package manager itself. */
export function packageScripts(outer: Call, parsed: Arguments): boolean {
  const call = outer.in(flagValue(parsed, "--prefix -C --dir --cwd"));
  const [first = "install", ...rest] = parsed.operands;
  const isInstall = /^(install|i|ci)$/.test(first);
  const isNamed = /^run(-script)?$/.test(first);
  if (!isNamed && !isInstall && call.program === "npm" && !/^(test|t|start|stop|restart)$/.test(first)) return false;
  if (isInstall && hasFlag(parsed, "--ignore-scripts")) return false;
  const [name = "", ...args] = isNamed ? rest : [isInstall ? "install" : first === "t" ? "test" : first, ...rest];
  const scripts = scriptsOf(call);
  const passed = call.args.includes("--") ? call.args.slice(call.args.indexOf("--") + 1) : isInstall ? [] : args;
  for (const each of [`pre${name}`, name, `post${name}`]) {
    const text = scripts.get(each);
    if (text) call.shell([text, ...(each === name ? passed.map(quote) : [])].join(" "));
  }
  if (isInstall || !scripts.has(name) || first === "publish") return false;
  call.unreadable();
  return true;
}

export function npx(call: Call, parsed: Arguments): boolean {
  const [name = "", ...args] = parsed.operands;
  const text = flagValue(parsed, "-c --call");
  if (text) call.shell(text);
  else call.run([name.replace(/(?<=.)@.*/, ""), ...args]);
  return true;
}

const mostMakePasses = 5;

/** Reads the recipes of the targets and of what they depend on. The rest of make's language runs confined. */
export function make(outer: Call, parsed: Arguments): boolean {
  const call = outer.in(flagValue(parsed, "-C --directory"));
  const names = [flagValue(parsed, "-f --file") ?? "GNUmakefile", "makefile", "Makefile"];
  const text = (names.map((name) => call.source(name)).find(Boolean) ?? "").replaceAll("\\\n", " ");
  call.unreadable();
  if (hasFlag(parsed, "-n --dry-run --just-print")) return true;
  const settings = [...`${text}\n${parsed.operands.join("\n")}`.matchAll(/^(\w+) *[:?]?= *(.*)$/gm)];
  const variables = new Map([
    ["MAKE", "make"],
    ["RM", "rm -f"],
    ["CC", "cc"],
    ["CXX", "c++"],
    ["CURDIR", "."],
  ]);
  for (const [, name = "", value = ""] of settings) variables.set(name, value);
  const expand = (line: string, passes = mostMakePasses): string =>
    line.replace(/\$\$|\$[({]([^)}]*)[)}]|\$[@<^*?]/g, (whole, name?: string) => {
      call.session.step();
      if (whole === "$$") return "$";
      if (name === undefined) return `./${gap.below}`;
      if (passes === 0 || /\W/.test(name)) return gap.anything;
      return expand(variables.get(name) ?? call.variable(name) ?? "", passes - 1);
    });
  const rules = [...text.matchAll(/^([^\s#=:][^=:\n]*):(?!=)([^;\n]*);?(.*(?:\n(?:[\t#].*|(?=\n)))*)/gm)];
  const goals = parsed.operands.filter((word) => !word.includes("="));
  const targets = new Set(
    goals.length > 0
      ? goals
      : rules
          .find(([, name]) => !name?.startsWith("."))?.[1]
          ?.trim()
          .split(" "),
  );
  for (const target of targets) {
    for (const [, , needs = "", recipe = ""] of rules.filter(([, own = ""]) =>
      expand(own).split(" ").includes(target),
    )) {
      for (const need of expand(needs).trim().split(/\s+/)) if (need) targets.add(need);
      for (const line of recipe.split("\n"))
        call.shell(expand(line.replace(/^[\s@+-]+/, "")), childOf(call.state, ["sh"]));
    }
  }
  return true;
}
