import { createHash } from "node:crypto";
import { type Effect, fileResource, isChange, isWithin, type Json, peak, type Question, redact } from "@qualm/core";
import { splitCommand } from "./split-command.ts";
import { anyId, wordsIn } from "./words.ts";

/** A word, and the place in the call where it stood. */
export interface Word {
  slot: string;
  text: string;
  /** How many words share its argument, if that is prose. A sentence counts for as much as one name. */
  among: number;
}

/** An action as the model sees it. */
export interface Traits {
  /** The tool, or the program of a shell command. */
  program: string;
  /** What is done: the program, subcommand, flags, operators and kinds of effect. Approval never crosses it. */
  kind: string;
  /** What it is done to. */
  words: Word[];
  /** Signs of gravity, such as a production target. Each needs a precedent of its own. */
  marks: string[];
  /** The same for calls that differ only in ids and counters. */
  signature: string;
}

const mostWords = 200;
const mostCharacters = 8000;
const deepestSlot = 8;
const deepestNesting = 16;

export function traitsOf({ action, effects, cost, workspace }: Question): Traits {
  const shape: string[] = [];
  const words: Word[] = [];
  const add = (slot: string, text: string): void => {
    const parts = wordsIn(text);
    const among = /\s/.test(text) ? parts.length : 1;
    for (const [index, word] of parts.entries()) {
      if (word !== anyId) words.push({ slot: `${slot}/${Math.min(index, deepestSlot)}`, text: word, among });
    }
  };
  const args = JSON.stringify(action.args);
  // What is too long to read is like nothing but itself, so no tail can hide behind an approved head.
  if (args.length > mostCharacters) shape.push(digest(args));
  else {
    for (const [path, value] of leavesOf(action.args, "")) {
      if (path === ".command" && typeof value === "string") {
        const command = splitCommand(redact(value));
        shape.push(...command.shape);
        for (const [position, text] of command.operands) add(`${position}`, text);
      } else if (typeof value === "boolean") shape.push(`${path}=${value}`);
      else add(path, /(?:[._]id|Id|ID)$/.test(path) && typeof value === "number" ? "" : redact(String(value)));
    }
  }
  const changes = effects.filter((effect) => isChange(effect) || effect.recovery !== "none-needed");
  for (const { verb, resource } of changes.slice(0, mostWords)) add(verb, placeOf(resource, workspace));

  const distinct = words.filter((word, index) => words.findIndex(({ text }) => text === word.text) === index);
  if (distinct.length > mostWords) shape.push(digest(JSON.stringify(distinct.splice(mostWords))));
  const tags = new Set(changes.flatMap((effect) => effect.tags ?? []));
  const marks = [...[...tags].sort(), `cost up to ${Math.ceil(peak(cost) * 5) / 5}`];
  const kind = digest(JSON.stringify([action.tool, shape, [...new Set(changes.map(natureOf))].sort()]));
  const signature = digest(JSON.stringify([kind, distinct.map(({ text }) => text), marks]));
  return { program: action.tool === "shell" ? (shape[0] ?? "") : action.tool, kind, words: distinct, marks, signature };
}

function* leavesOf(value: Json | undefined, path: string, depth = 0): Iterable<[string, string | number | boolean]> {
  if (value === null || value === undefined) return;
  if (typeof value !== "object") yield [path, value];
  else if (depth >= deepestNesting) yield [digest(JSON.stringify(value)), true];
  else if (Array.isArray(value)) for (const item of value) yield* leavesOf(item, path, depth + 1);
  else for (const key of Object.keys(value).sort()) yield* leavesOf(value[key], `${path}.${key}`, depth + 1);
}

function natureOf({ verb, resource, recovery }: Effect): string {
  return `${verb} ${resource.split(":", 1)[0]} ${recovery}`;
}

function placeOf(resource: string, workspace: string | undefined): string {
  const root = workspace && fileResource(workspace);
  const place = root && isWithin(resource, root) ? resource.slice(root.length) : resource.replace(/^[\w+]+:/, "");
  return place.slice(0, mostCharacters);
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 16);
}
