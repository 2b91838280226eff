import { type Event, parseEvents, SCALAR_STYLE, type ScalarStyle, YAMLException } from "js-yaml";
import { quote } from "./fault.ts";
import { mostNesting, mostSeparators, tooDeep } from "./limits.ts";

export class SyntaxFault extends Error {
  readonly offset: number;

  constructor(offset: number, message: string) {
    super(message);
    this.offset = offset;
  }
}

const jsonLiteral = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?)$/;

export function eventsOf(text: string, isJson: boolean): Event[] {
  // The parser holds all of its events at once, so a flood of tiny values is refused before it starts.
  if (text.length > mostSeparators && text.split(/[,\n]/, mostSeparators + 1).length > mostSeparators) {
    throw new SyntaxFault(0, `more than the limit of ${mostSeparators} lines and commas; keep large content in files`);
  }
  try {
    // The parser counts a level or two more than there are, so the exact limit is applied later.
    return parseEvents(text, { maxDepth: mostNesting * 2 });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.position ?? 0;
    if (error.reason.includes("maxDepth")) throw new SyntaxFault(offset, tooDeep);
    throw new SyntaxFault(
      offset,
      `not valid ${isJson ? "JSON" : "YAML"}: ${error.reason}; ${fixFor(text, offset, isJson)}`,
    );
  }
}

function fixFor(text: string, offset: number, isJson: boolean): string {
  const [line = ""] = text.slice(text.lastIndexOf("\n", offset - 1) + 1).split("\n", 1);
  if (line.startsWith("```")) return "remove the Markdown fence";
  if (/(?:^ *|:)\u00A0/m.test(text)) return "replace the no-break spaces, which come with copying, by plain ones";
  if (isJson) return "check the commas, quotes and brackets up to here";
  if (/^ *\t/.test(line)) return "indent with spaces, not tabs";
  if (line.includes("${")) return "inside { } or [ ], put quotes round a value that holds ${";
  return 'check the indentation, quotes and brackets up to here, and put quotes round text that holds ": "';
}

/** What keeps a scalar that YAML accepts from being JSON. */
export function jsonFault(spelling: string, style: ScalarStyle): string | undefined {
  if (style === SCALAR_STYLE.DOUBLE_QUOTED) {
    const hasStrays = /[\\\n]/.test(spelling.replace(/\\["\\/bfnrtu]/g, ""));
    return hasStrays ? "in a string, write a backslash as \\\\ and a line break as \\n" : undefined;
  }
  if (style === SCALAR_STYLE.PLAIN && jsonLiteral.test(spelling)) return undefined;
  return spelling === "" ? "a value is missing" : `${quote(spelling)} must be in double quotes`;
}
