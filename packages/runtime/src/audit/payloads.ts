import { isJsonObject, type Json } from "@qualm/core";

const erasureMark = "[erased]";

/** The fields of a run's events that hold what people, models and tools wrote, or a hash that could confirm a guess at it. */
const texts = new Set(
  "error text name goal summary story reason expected note alternative explanation secret fingerprint call".split(" "),
);
const values = new Map<string, Json>([
  ["args", {}],
  ["pins", {}],
  ["embedding", []],
  ["reasons", [erasureMark]],
  ["output", erasureMark],
  ["payload", erasureMark],
]);

/** Undo needs a capture, and the model is a setting. */
const kept = new Set(["capture", "model"]);

/** Gives what is left of each of a run's events, in their order, once one step's payloads are gone, or all of them. */
export function payloadEraser(onlyStep: string | undefined): (type: string, data: Json) => Json {
  let isAfterStep = false;
  return (type, data) => {
    if (onlyStep === undefined) return without(data, true, onlyStep);
    const step = stepNamedIn(data);
    if (step !== undefined) isAfterStep = step === onlyStep;
    // A scar follows the feeling that names its step, a run's end may quote any step, and `exec` names a run after its one.
    const isAlone =
      type === "run.started" && isJsonObject(data) && Array.isArray(data.steps) && data.steps.length === 1;
    const quotes = isAlone || type === "run.ended" || type === "run.failed" || (type === "scar.formed" && isAfterStep);
    return without(data, quotes, onlyStep);
  };
}

function without(value: Json, isErasing: boolean, step: string | undefined): Json {
  if (Array.isArray(value)) return value.map((item) => without(item, isErasing, step));
  if (!isJsonObject(value)) return value;
  const erases = isErasing || (step !== undefined && stepNamedIn(value) === step);
  const entries = Object.entries(value).map(([field, part = null]) => {
    const remainder = remainderOf(field, part);
    if (remainder !== undefined) return [field, erases ? remainder : part];
    return [field, kept.has(field) ? part : without(part, erases, step)];
  });
  return Object.fromEntries(entries);
}

/** Undefined if the field is no payload itself. */
function remainderOf(field: string, part: Json): Json | undefined {
  // A compensation that had only lost its arguments might still run, and do something else.
  const isCompensation = (field === "undo" || field === "inverse") && isJsonObject(part) && part.tool !== undefined;
  if (isCompensation) return { tool: erasureMark, args: {} };
  return typeof part === "string" && texts.has(field) ? erasureMark : values.get(field);
}

/** An event names its step, a planned step has an id, and a question to the trust model has `run/step` as its key. */
function stepNamedIn(value: Json): string | undefined {
  if (!isJsonObject(value)) return undefined;
  const { step, id, tool, question } = value;
  if (typeof step === "string") return step;
  if (typeof id === "string" && tool !== undefined) return id;
  return isJsonObject(question) && typeof question.key === "string" ? question.key.replace(/^[^/]*\//, "") : undefined;
}
