import { isUtf8 } from "node:buffer";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { InputError, isJsonObject, type Json, type JsonObject, type JsonPath } from "@qualm/core";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";

const byteOrderMark = "\ufeff";

/** A host's settings, edited in place: comments, order, indentation and line endings stay as their owner has them. */
export class SettingsFile {
  readonly path: string;
  readonly #original: string;
  #text: string;

  constructor(path: string) {
    this.path = path;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new InputError(`${path} is not a file.`);
    const bytes = stats ? readFileSync(path) : Buffer.alloc(0);
    if (!isUtf8(bytes)) throw new InputError(`${path} is not UTF-8. It is left as it is.`);
    this.#original = bytes.toString();
    this.#text = this.#original.replace(/^\ufeff/, "");
  }

  get value(): JsonObject {
    const errors: ParseError[] = [];
    const value: Json = parse(this.#text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
    const [first] = errors;
    if (first) {
      const line = this.#text.slice(0, first.offset).split("\n").length;
      throw new InputError(
        `${this.path}:${line} is not JSON (${printParseErrorCode(first.error)}). It is left as it is.`,
      );
    }
    if (!isJsonObject(value)) throw new InputError(`${this.path} holds no JSON object. It is left as it is.`);
    return value;
  }

  /** Undefined removes. The index -1 appends. */
  set(path: JsonPath, value: Json | undefined): void {
    const indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  ";
    const formattingOptions = {
      insertSpaces: !indent.includes("\t"),
      tabSize: indent.length,
      insertFinalNewline: true,
    };
    this.#text = applyEdits(this.#text, modify(this.#text, path, value, { formattingOptions }));
  }

  /** Replaces the file in one move, through any link. False if nothing has changed. */
  save(): boolean {
    const text = (this.#original.startsWith(byteOrderMark) ? byteOrderMark : "") + this.#text;
    if (text === this.#original) return false;
    const isThere = existsSync(this.path);
    if (!isThere && lstatSync(this.path, { throwIfNoEntry: false })) {
      throw new InputError(`${this.path} is a link to a file that is missing. It is left as it is.`);
    }
    const target = isThere ? realpathSync(this.path) : this.path;
    const draft = `${target}.${process.pid}.draft`;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, text, { mode: isThere ? 0o600 : 0o666, flush: true });
    if (isThere) chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
    return true;
  }
}
