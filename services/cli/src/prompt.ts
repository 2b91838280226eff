import { createInterface } from "node:readline/promises";
import { type Answer, type ApprovalReport, answerApproval, type Runtime } from "@qualm/runtime";
import { person } from "./connect.ts";
import { tell } from "./output.ts";

type Choice = [key: string, label: string, answer: Omit<Answer, "by"> | undefined];

/** Asks at the terminal. True if the approval has been answered, here or elsewhere; false if it is left for later. */
export async function promptFor(runtime: Runtime, approval: ApprovalReport): Promise<boolean> {
  const choices = choicesFor(approval);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const stop = new AbortController();
  let isAnsweredElsewhere = false;
  const stopListening = runtime.view.onIntervention(approval.run, () => {
    isAnsweredElsewhere = true;
    stop.abort();
  });
  terminal.on("SIGINT", () => stop.abort()).on("close", () => stop.abort());
  const ask = async (question: string): Promise<string> =>
    (await terminal.question(question, { signal: stop.signal })).trim();

  let answer: Choice[2];
  try {
    let choice: Choice | undefined;
    while (!choice) {
      const typed = (await ask(`${choices.map(([key, label]) => `[${key}] ${label}`).join("  ")}: `)).toLowerCase();
      choice = choices.find(([key, label]) => typed === key || typed === label);
    }
    answer = choice[2];
    if (answer?.approved === false) answer = { ...answer, reason: (await ask("Why not? (optional): ")) || undefined };
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    tell("");
    return isAnsweredElsewhere;
  } finally {
    stopListening();
    terminal.close();
  }
  if (answer) await answerApproval(runtime, approval.id, { ...answer, by: person() });
  return answer !== undefined;
}

function choicesFor({ kind, later }: ApprovalReport): Choice[] {
  const choices: Choice[] = [["y", "yes", { approved: true }]];
  if (kind === "step" && later.length > 0) choices.push(["p", "the whole plan", { approved: true, wholePlan: true }]);
  if (kind === "unknown-outcome") choices.push(["d", "done already", { approved: true, done: true }]);
  return [...choices, ["n", "no", { approved: false }], ["l", "later", undefined]];
}
