type Token = string | RegExp | typeof star | typeof anyOne;
const star = Symbol("*");
const anyOne = Symbol("?");

const classes: Record<string, string> = { alpha: "a-zA-Z", digit: "0-9", upper: "A-Z", lower: "a-z", space: "\\s" };

function bracket(text: string): RegExp | typeof anyOne {
  const body = text
    .slice(1, -1)
    .replace(/^!/, "^")
    .replace(/\[:(\w+):\]|\]/g, (_, name?: string) => (name ? (classes[name] ?? "\\S") : "\\]"));
  try {
    return new RegExp(`[${body}]`);
  } catch {
    return anyOne;
  }
}

function tokensOf(pattern: string): Token[] {
  return (pattern.match(/\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]]){1,80}\]|./gsu) ?? []).map((text) => {
    if (text === "*") return star;
    if (text === "?") return anyOne;
    if (text.length > 1 && text.startsWith("[")) return bracket(text);
    return text.length > 1 && text.startsWith("\\") ? text.slice(1) : text;
  });
}

/** A test for a shell pattern. Unlike a regular expression, it takes no longer than pattern times text. */
export function matcher(pattern: string): (text: string) => boolean {
  const tokens = tokensOf(pattern);
  return (text) => {
    const characters = [...text];
    let [token, position, lastStar, resumeAt] = [0, 0, -1, 0];
    while (position < characters.length) {
      const [expected, character = ""] = [tokens[token], characters[position]];
      if (expected === star) [lastStar, resumeAt] = [token++, position];
      else if (
        expected === anyOne ||
        expected === character ||
        (expected instanceof RegExp && expected.test(character))
      ) {
        token++;
        position++;
      } else if (lastStar < 0) return false;
      else [token, position] = [lastStar + 1, ++resumeAt];
    }
    return tokens.slice(token).every((each) => each === star);
  };
}

export function escapePattern(text: string): string {
  return text.replace(/[\\*?[]/g, "\\$&");
}

export function unescapePattern(pattern: string): string {
  return pattern.includes("\\") ? pattern.replace(/\\(.)/gs, "$1") : pattern;
}

export function isPattern(pattern: string): boolean {
  return /[*?[]/.test(pattern) && /[*?]|\[.+\]/.test(pattern.replace(/\\./gs, ""));
}
