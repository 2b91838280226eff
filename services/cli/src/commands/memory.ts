import { type Grade, type Grading, grades, InputError, isJsonObject } from "@qualm/core";
import type { Runtime } from "@qualm/runtime";
import type { MemoryFilter } from "@qualm/runtime/memory";
import { Argument, type Command, Option } from "commander";
import { wholeNumber } from "../arguments.ts";
import { type JsonOption, person, withReadOnlyRuntime, withRuntime } from "../connect.ts";
import { answerLines } from "../json-lines.ts";
import { print, printJson, tell } from "../output.ts";
import { line, table } from "../render/line.ts";

const sources = "agent:NAME, run:ID, tool:NAME, a URL or a path";
const operations = () => import("@qualm/runtime/memory");

export function addMemoryCommands(program: Command): void {
  const memory = program.command("memory").description("what agents have learned, and its audit");

  memory
    .command("list", { isDefault: true })
    .description("list memories, newest first")
    .option("--agent <name>", "only this agent's")
    .addOption(new Option("--grade <grade>", "only those of this grade").choices(grades))
    .option("--source <source>", `only what stems from ${sources}`)
    .option("--about <text>", "search, the most relevant first")
    .option("--limit <count>", "list no more than this", wholeNumber, 100)
    .option("--json", "print JSON Lines")
    .action(({ json, ...filter }: JsonOption & MemoryFilter) =>
      withReadOnlyRuntime(async (runtime) => {
        const all = await (await operations()).listMemories(runtime, filter);
        if (json) for (const each of all) await printJson(each);
        else if (all.length === 0) tell("There are no such memories.");
        else {
          const rows = all.map(({ id, agent, grade, status, risks, text }) => [
            id,
            agent,
            grade,
            status,
            risks.join(", "),
            text,
          ]);
          print(...table(["memory", "agent", "grade", "status", "risks", "lesson"], rows));
        }
      }),
    );

  memory
    .command("check")
    .description("grade a lesson, without storing it")
    .argument("[text...]")
    .option("--jsonl", "read one {text} a line from standard input")
    .option("--json", "print the result as JSON")
    .action((words: string[], { json, jsonl }: JsonOption & { jsonl?: boolean }) => {
      if (words.length > 0 === Boolean(jsonl)) throw new InputError("Give either a text or --jsonl.");
      return withReadOnlyRuntime(async (runtime) => {
        if (jsonl) return checkLines(runtime);
        const grading = await (await operations()).checkReflection(runtime, words.join(" "));
        await (json ? printJson(grading) : print(grading.grade, ...grading.reasons.map((reason) => line(reason))));
      });
    });

  memory
    .command("review")
    .description("give a memory the grade that it deserves; green confirms a yellow one")
    .argument("<id>")
    .addArgument(new Argument("<grade>").choices(grades))
    .option("--json", "print the result as JSON")
    .action((id: string, grade: Grade, { json }: JsonOption) =>
      withRuntime(async (runtime) => {
        await (await operations()).reviewMemory(runtime, id, grade, person());
        await (json ? printJson({ id, grade }) : print(`${id} is ${grade}.`));
      }),
    );

  memory
    .command("quarantine")
    .description("withhold every memory that stems from a source, now and later")
    .argument("<source>", sources)
    .option("--release", "lift the quarantine")
    .option("--json", "print the result as JSON")
    .action((given: string, { json, release }: JsonOption & { release?: boolean }) =>
      withRuntime(async (runtime) => {
        const { source, memories } = await (await operations()).setQuarantine(runtime, given, {
          by: person(),
          release,
        });
        const state = release ? "released" : "quarantined";
        await (json
          ? printJson({ source, [state]: memories })
          : print(`${source} is ${state}. Memories that stem from it: ${memories.length}.`));
      }),
    );

  memory
    .command("forget")
    .description("remove a memory for good; the log keeps the event")
    .argument("<id>")
    .option("--json", "print the result as JSON")
    .action((id: string, { json }: JsonOption) =>
      withRuntime(async (runtime) => {
        await (await operations()).forgetMemory(runtime, id, person());
        await (json ? printJson({ forgotten: id }) : print(`Forgot ${id}.`));
      }),
    );
}

async function checkLines(runtime: Runtime): Promise<void> {
  const { checkReflection } = await operations();
  await answerLines<Grading>(
    runtime,
    (value) => {
      if (!isJsonObject(value) || typeof value.text !== "string") throw new InputError('expected {"text": TEXT}');
      return checkReflection(runtime, value.text);
    },
    (reason) => ({ grade: "red", reasons: [reason], risks: ["unvetted"] }),
  );
}
