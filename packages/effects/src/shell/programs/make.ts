import { flagValue, hasFlag, parseArguments, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { gap } from "../gaps.ts";
import { childOf } from "../state.ts";
import type { Handlers } from "./handlers.ts";

interface Makefile {
  variables: Map<string, string>;
  targets: Map<string, { needs: string[]; recipe: string[] }>;
}

const deepestExpansion = 8;

function parseMakefile(text: string): Makefile {
  const makefile: Makefile = {
    variables: new Map([
      ["MAKE", "make"],
      ["RM", "rm -f"],
      ["CC", "cc"],
      ["CXX", "c++"],
    ]),
    targets: new Map(),
  };
  let recipes: string[][] = [];
  for (const line of text.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/)) {
    const [, name, operator, value = ""] = /^(?:export +)?([\w.]+) *([:?+!]{0,2}=) *([^#]*)/.exec(line) ?? [];
    const [, names, needs = "", inline] = /^([^\s#=:][^#=:]*)::? *([^;#]*)(?:;(.*))?/.exec(line) ?? [];
    if (/^[\t ]/.test(line)) for (const recipe of recipes) recipe.push(line.trim());
    else if (name) {
      const before = operator === "+=" ? `${makefile.variables.get(name) ?? ""} ` : "";
      makefile.variables.set(name, operator === "!=" ? gap.anything : before + value.trim());
    } else if (names) {
      recipes = names
        .trim()
        .split(/\s+/)
        .map((target) => {
          const rule = makefile.targets.getOrInsert(target, { needs: [], recipe: [] });
          rule.needs.push(...needs.split(/\s+/));
          if (inline) rule.recipe.push(inline);
          return rule.recipe;
        });
    }
  }
  return makefile;
}

/** Functions and automatic variables give names of the project's own files, which confinement covers. */
function expand(call: Call, text: string, variables: Map<string, string>, depth = 0): string {
  return text.replace(/\$\$|\$[({]((?:[^(){}]|\([^()]*\))*)[)}]|\$[@<^*?]/g, (whole, name: string | undefined) => {
    call.session.step();
    if (whole === "$$") return "$";
    if (name === undefined || !/^[\w.]+$/.test(name) || depth > deepestExpansion) return gap.name;
    return expand(call, variables.get(name) ?? call.variable(name) ?? "", variables, depth + 1);
  });
}

function make(outer: Call): void {
  const parsed = parseArguments(outer.args, wordSet("-C --directory -f --file -I"));
  const call = outer.in(flagValue(parsed, "-C --directory"));
  call.unreadable();
  if (hasFlag(parsed, "-n --dry-run --just-print -q --list")) return;
  const names = call.program === "just" ? ["justfile", "Justfile"] : ["GNUmakefile", "makefile", "Makefile"];
  const file = flagValue(parsed, "-f --file") ?? names.find((name) => call.kindOf(name)) ?? "";
  const { variables, targets } = parseMakefile(call.source(file) ?? "");
  const asked = parsed.operands.filter((word) => !word.includes("=") && !/^\d+$/.test(word));
  for (const [, name = "", value = ""] of parsed.operands.map((word) => /^(\w+)=(.*)/s.exec(word) ?? []))
    variables.set(name, value);

  const wanted = new Set(
    asked.length > 0
      ? asked
      : [variables.get(".DEFAULT_GOAL") ?? [...targets.keys()].find((name) => !/^\.|%/.test(name)) ?? ""],
  );
  for (const name of wanted) {
    const { needs = [], recipe = [] } = targets.get(name) ?? {};
    for (const need of expand(call, needs.join(" "), variables).split(/\s+/)) wanted.add(need);
    for (const line of recipe)
      call.shell(expand(call, line, variables).replace(/^[@+\s-]+/, ""), { ...childOf(call.state), isInProject: true });
  }
}

export const makeHandlers: Handlers = { "make gmake just": make };
