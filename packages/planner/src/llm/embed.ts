import { type Model, messageOf, redact } from "@qualm/core";
import type { Env } from "../model-from.ts";
import { connect } from "./connect.ts";
import { PlannerError } from "./planner-error.ts";

/** The text's embedding. Throws `PlannerError` if the model gives none. */
export async function embed(model: Model, env: Env, text: string, signal: AbortSignal): Promise<number[]> {
  const { embeddingModel, key } = await connect(model, env);
  try {
    const [embedding] = (await embeddingModel?.doEmbed({ values: [text], abortSignal: signal }))?.embeddings ?? [];
    if (!embedding?.some((value) => value !== 0)) throw new Error("its answer is empty");
    return embedding;
  } catch (error) {
    throw new PlannerError(
      `The model ${model.name} gave no embedding: ${redact(messageOf(error), key ? [key] : [])}`,
      0,
    );
  }
}
