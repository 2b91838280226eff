import { messageOf } from "@qualm/core";
import type { Runtime } from "@qualm/runtime";
import { linesOf } from "./arguments.ts";
import { exitCodes } from "./exit-codes.ts";
import { printJson, tell } from "./output.ts";

/** Answers each JSON line of standard input. A bad one gets the `refusal`, so that answers and lines stay paired. */
export async function answerLines<Answer>(
  { log }: Runtime,
  answer: (value: unknown) => Promise<Answer>,
  refusal: (reason: string) => Answer,
): Promise<void> {
  let lineNumber = 0;
  for await (const text of linesOf("-")) {
    lineNumber++;
    if (text.trim() === "") continue;
    let result: Answer;
    try {
      result = await answer(JSON.parse(text.trim()));
    } catch (error) {
      const reason = log.redacted(`line ${lineNumber}: ${messageOf(error)}`);
      tell(`qualm: ${reason}`);
      process.exitCode = exitCodes.badInput;
      result = refusal(reason);
    }
    if (!(await printJson(result))) return;
  }
}
