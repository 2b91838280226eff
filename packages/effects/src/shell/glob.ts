import { firstGap, gap, hasGap } from "./gaps.ts";
import { limits } from "./limits.ts";
import { isPattern, matcher, unescapePattern } from "./pattern.ts";
import type { Session } from "./session.ts";
import { lookUp, type State } from "./state.ts";

/** The variable that records `shopt -s`. No shell variable can have this name. */
export const shellOptions = "-shopt";

/** The paths that a pattern matches, or else its own text, as in bash. */
export function expandGlob(pattern: string, state: State, session: Session): string[] {
  const literal = unescapePattern(pattern);
  if (!isPattern(pattern) || state.host || firstGap(pattern) === 0) return [literal];
  const segments = pattern.split("/");
  const first = segments.findIndex((segment) => isPattern(segment) || hasGap(segment));
  const folder = segments.slice(0, first).map((segment) => `${unescapePattern(segment)}/`);
  const rest = segments.slice(first);
  const anyMatch = rest.includes("..") || /[\uF8F0\uF8F1]/.test(pattern) ? gap.anything : folder.join("") + gap.below;
  const options = lookUp(state, shellOptions) ?? "";
  if (hasGap(pattern) || hasGap(state.cwd) || (rest.includes("**") && options.includes("globstar"))) return [anyMatch];

  const { disk } = session;
  const showsHidden = options.includes("dotglob") || Boolean(lookUp(state, "GLOBIGNORE"));
  let paths = [folder.join("")];
  for (const [index, segment] of rest.entries()) {
    const separator = index < rest.length - 1 ? "/" : "";
    const matches = matcher(segment);
    paths = paths.flatMap((path) => {
      session.step();
      const resolved = disk.resolve(path, state.cwd);
      if (disk.kindOf(resolved) !== "folder") return [];
      if (["", ".", ".."].includes(segment)) return [path + segment + separator];
      return disk
        .list(resolved)
        .filter((name) => (showsHidden || !name.startsWith(".") || segment.startsWith(".")) && matches(name))
        .map((name) => path + name + separator);
    });
    if (paths.length > limits.globMatches) return [anyMatch];
  }
  if (paths.length > 0) return paths.sort();
  // Without a match, `nullglob` drops the word, and the command acts on its default.
  return options.includes("nullglob") ? [] : [literal];
}
