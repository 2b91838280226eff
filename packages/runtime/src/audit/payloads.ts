import { isJsonObject, type Json } from "@qualm/core";

const erasureMark = "[erased]";

/** The fields of a run's events that hold what people, models and tools wrote, and what is left in their place. */
const remainders = new Map<string, Json>([
  ["args", {}],
  ["pins", {}],
  ["embedding", []],
  ["reasons", [erasureMark]],
  ...[
    "output",
    "payload",
    "error",
    "text",
    "name",
    "goal",
    "summary",
    "story",
    "reason",
    "expected",
    "note",
    "alternative",
    "explanation",
  ].map((field): [string, Json] => [field, erasureMark]),
]);

/** Undo needs a capture, and the model is a setting. */
function isKept(field: string): boolean {
  return field === "capture" || field === "model";
}

/** Gives what is left of each of a run's events, in their order, once one step's payloads are gone, or all of them. */
export function payloadEraser(onlyStep: string | undefined): (type: string, data: Json) => Json {
  let isAfterStep = false;
  return (type, data) => {
    if (onlyStep === undefined) return without(data, true, onlyStep);
    const step = stepNamedIn(data);
    if (step !== undefined) isAfterStep = step === onlyStep;
    // A scar follows the feeling that names its step, and a run's end may quote any step's error.
    const quotes = type === "run.ended" || type === "run.failed" || (type === "scar.formed" && isAfterStep);
    return without(data, quotes, onlyStep);
  };
}

function without(value: Json, isErasing: boolean, step: string | undefined): Json {
  if (Array.isArray(value)) return value.map((item) => without(item, isErasing, step));
  if (!isJsonObject(value)) return value;
  const erases = isErasing || (step !== undefined && stepNamedIn(value) === step);
  const entries = Object.entries(value).map(([field, part = null]) => {
    const remainder = field === "goal" && isJsonObject(part) ? undefined : remainders.get(field);
    if (remainder !== undefined) return [field, erases ? remainder : part];
    return [field, isKept(field) ? part : without(part, erases, step)];
  });
  return Object.fromEntries(entries);
}

/** An event names its step, a planned step has an id, and a question to the trust model has `run/step` as its key. */
function stepNamedIn(value: Json): string | undefined {
  if (!isJsonObject(value)) return undefined;
  const { step, id, tool, question } = value;
  if (typeof step === "string") return step;
  if (typeof id === "string" && tool !== undefined) return id;
  return isJsonObject(question) && typeof question.key === "string" ? question.key.replace(/^[^/]*\//, "") : undefined;
}
