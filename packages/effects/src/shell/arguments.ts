export interface Arguments {
  /** Each flag with its values, in order. A flag that takes none has the empty text. */
  flags: Map<string, string[]>;
  operands: string[];
  /** Where each operand stands among the words. */
  positions: number[];
}

const none: ReadonlySet<string> = new Set();

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

/**
 * Splits words into flags and operands, as getopt does. A word such as `-auto-approve` counts both whole and letter by
 * letter. With `optionsFirst`, everything from the first operand on is an operand.
 */
export function parseArguments(words: readonly string[], valued = none, optionsFirst = false): Arguments {
  const parsed: Arguments = { flags: new Map(), operands: [], positions: [] };
  const add = (flag: string, value = ""): void => {
    const values = parsed.flags.get(flag);
    if (values) values.push(value);
    else parsed.flags.set(flag, [value]);
  };
  let takesFlags = true;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (takesFlags && word === "--") takesFlags = false;
    else if (!takesFlags || word === "-" || !word.startsWith("-")) {
      parsed.operands.push(word);
      parsed.positions.push(index);
      if (optionsFirst) takesFlags = false;
    } else if (valued.has(word)) add(word, words[++index]);
    else {
      const [, flag = word, value] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
      add(flag, value);
      if (word.startsWith("--") || valued.has(flag) || word.length === 2) continue;
      for (let letter = 1; letter < word.length && word[letter] !== "="; letter++) {
        const short = `-${word[letter]}`;
        add(short, valued.has(short) ? word.slice(letter + 1) || words[++index] : "");
        if (valued.has(short)) break;
      }
    }
  }
  return parsed;
}

/** The values of all the flags in a list such as `"-f --file"`. */
export function valuesOfFlags({ flags }: Arguments, names: string): string[] {
  return names.split(" ").flatMap((name) => flags.get(name) ?? []);
}

export function flagValue(parsed: Arguments, names: string): string | undefined {
  return valuesOfFlags(parsed, names).at(-1);
}

export function hasFlag({ flags }: Arguments, names: string): boolean {
  return names.split(" ").some((name) => flags.has(name));
}

export function quote(word: string): string {
  return /^[\w./:=,@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
